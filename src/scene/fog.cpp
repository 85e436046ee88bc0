#include "scene/fog.hpp"

#include "base/slots.hpp"

namespace tintype {

void ExpFog::describe(Fields& f) {
    f.add("density", slot::number(density, not_negative), "Per metre.");
}

void LinearFog::describe(Fields& f) {
    f.add("start", slot::number(start), "Where the fog begins, in metres.");
    f.add("end", slot::number(end), "Where it hides everything, in metres.");
    f.forbid(
        "end", [this] { return end <= start; }, R"("end" must be above "start")");
}

void Fog::describe(Fields& f) {
    f.add("color", slot::color(color),
          "The result is f·surface + (1 − f)·`color`. Without it, surfaces fade into the background.");
    f.add("distance", slot::word(distance, {"planar", "radial"}), "d is along the view axis, or from the camera.");
}

}  // namespace tintype
