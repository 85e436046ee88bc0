#include "scene/effect.hpp"

#include "base/slots.hpp"

namespace tintype {

void Tonemap::describe(Fields& f) {
    f.add("curve", slot::word(curve, {"neutral", "aces", "agx", "reinhard"}),
          "Khronos PBR Neutral keeps colours true; ACES has contrast; AgX whitens bright colours; Reinhard is "
          "x / (1 + x).");
    f.add("exposure", slot::number(exposure, {.min = -40, .max = 40}), "In stops, before the curve.");
}

void Sepia::describe(Fields& f) {
    f.add("amount", slot::number(amount, zero_to_one), "As in CSS's `sepia()`.");
}

void ColorShift::describe(Fields& f) {
    f.add("shift", slot::number_or_vector(shift, {.min = -1, .max = 1}), "For red, green and blue.");
}

void ColorTable::describe(Fields& f) {
    f.add("file", slot::file(file), "A `.cube` file with a 1D or 3D table.").required();
}

void Vignette::describe(Fields& f) {
    f.add("strength", slot::number(strength, zero_to_one), "The share of light that the corners lose.");
    f.add("radius", slot::number(radius, {.min = 0, .max = 0.99}), "Where it begins, with the corners at 1.");
}

void Blur::describe(Fields& f) {
    f.add("radius", slot::number(radius, {.min = 0, .max = 0.5}),
          "The standard deviation, as a share of the image's height.");
}

void Bloom::describe(Fields& f) {
    f.add("threshold", slot::number(threshold, not_negative), "Only light above this glows.");
    f.add("intensity", slot::number(intensity, {.min = 0, .max = 1000}),
          "The share of that light that is added as glow.");
    f.add("radius", slot::number(radius, {.min = 0, .max = 0.5}),
          "Of the widest glow, as a share of the image's height.");
}

void DepthOfField::describe(Fields& f) {
    f.add("aperture", slot::number(aperture, not_negative),
          "The lens's diameter, in metres. Defaults to `focus_distance` / 25.");
    f.add("focus_distance", slot::number(focus_distance, positive), "In metres. Defaults to the camera's.");
}

void MotionBlur::describe(Fields& f) {
    f.add("shutter", slot::number(shutter, {.min = 0, .max = 1e6}), "Seconds, centred on `time`.");
}

void AmbientOcclusion::describe(Fields& f) {
    f.add("radius", slot::number(radius, positive),
          "How far surfaces shade each other, in metres. Defaults to a tenth of the view's height.");
    f.add("strength", slot::number(strength, {.min = 0, .max = 8}), "The power that the openness is raised to.");
}

void Outline::describe(Fields& f) {
    f.add("color", slot::color(color), "The lines' colour.");
    f.add("width", slot::number(width, {.min = 0, .max = 0.1}), "As a share of the image's height; at least a pixel.");
    f.add("crease_angle", slot::number(crease_angle, {.min = 1, .max = 180}),
          "Normals that differ by more degrees get a line.");
}

void HeatDistortion::describe(Fields& f) {
    f.add("strength", slot::number(strength, {.min = 0, .max = 0.2}),
          "The largest shift, as a share of the image's height.");
    f.add("size", slot::number(size, {.min = 1e-4, .max = 10}), "Of a ripple, likewise.");
    f.add("speed", slot::number(speed), "Multiplies `time`.");
}

void Caustics::describe(Fields& f) {
    f.add("strength", slot::number(strength, not_negative),
          "The light that the brightest lines add, as a share of what is there.");
    f.add("size", slot::number(size, positive), "Of a cell of the net, in metres.");
    f.add("speed", slot::number(speed), "Multiplies `time`.");
    f.add("level", slot::number(level), "The height of the water's surface. Nothing above it is touched.");
}

void Effect::describe(Fields& f) {
    f.keep_location(location);
    f.keep_digest(digest);
    f.add("name", slot::text(name),
          "Stands for the effect in pointers, as its type does, and for its result in `\"@pass:NAME\"`.");
}

}  // namespace tintype
