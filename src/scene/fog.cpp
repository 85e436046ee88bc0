#include "scene/fog.hpp"

#include "base/overloaded.hpp"
#include "base/slots.hpp"

#include <algorithm>
#include <cmath>

namespace tintype {

void ExpFog::describe(Fields& f) {
    f.add("density", slot::number(density, not_negative), "The fog's density, per metre.");
}

void LinearFog::describe(Fields& f) {
    f.add("start", slot::number(start), "The distance at which the fog begins, in metres.");
    f.add("end", slot::number(end), "The distance at which the fog hides everything, in metres.");
    f.forbid(
        "end", [this] { return end <= start; }, R"("end" must be above "start")");
}

double Fog::visibility(double metres) const {
    return std::visit(Overloaded{[=](const ExpFog& fog) { return std::exp(-fog.density * metres); },
                                 [=](const Exp2Fog& fog) { return std::exp(-std::pow(fog.density * metres, 2)); },
                                 [=](const LinearFog& fog) {
                                     return std::clamp((fog.end - metres) / (fog.end - fog.start), 0.0, 1.0);
                                 }},
                      type);
}

void Fog::describe(Fields& f) {
    f.add("color", slot::color(color),
          "The fog's colour. A surface with visibility f becomes f·surface + (1 − f)·`color`. Without it, surfaces "
          "fade into the background.");
    f.add("distance", slot::word(distance, {"planar", "radial"}),
          "How the distance d is measured: along the view axis (`planar`), or straight from the camera (`radial`).");
}

}  // namespace tintype
