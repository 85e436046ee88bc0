#include "scene/effect.hpp"

#include "base/slots.hpp"

namespace tintype {

void Tonemap::describe(Fields& f) {
    f.add("curve", slot::word(curve, {"neutral", "aces", "agx", "reinhard"}),
          "Khronos PBR Neutral keeps colours true; ACES has contrast; AgX whitens bright colours; Reinhard is "
          "x / (1 + x).");
    f.add("exposure", slot::number(exposure, {.min = -40, .max = 40}), "In stops, before the curve.");
}

void Effect::describe(Fields& f) {
    f.keep_place(place);
    f.add("name", slot::text(name), "Stands for the effect in pointers, as its type does.");
}

}  // namespace tintype
