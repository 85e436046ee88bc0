#include "scene/effect.hpp"

#include "base/slots.hpp"

namespace tintype {

void Tonemap::describe(Fields& f) {
    f.add("curve", slot::word(curve, {"neutral", "aces", "agx", "reinhard"}),
          "The tone curve. Khronos PBR Neutral preserves colours, ACES adds contrast, AgX fades bright colours to "
          "white, and Reinhard is x / (1 + x).");
    f.add("exposure", slot::number(exposure, {.min = -40, .max = 40}),
          "The exposure adjustment in stops, applied before the curve.");
}

void Sepia::describe(Fields& f) {
    f.add("amount", slot::number(amount, zero_to_one), "The strength of the tint, as in CSS's `sepia()`.");
}

void ColorShift::describe(Fields& f) {
    f.add("shift", slot::number_or_vector(shift, {.min = -1, .max = 1}),
          "The amounts that are added to red, green and blue.");
}

void ColorLut::describe(Fields& f) {
    f.add("file", slot::file(file), "A `.cube` file with a 1D or 3D table.").required();
}

void Vignette::describe(Fields& f) {
    f.add("strength", slot::number(strength, zero_to_one), "The fraction of their light that the corners lose.");
    f.add("radius", slot::number(radius, {.min = 0, .max = 0.99}),
          "The distance from the centre at which darkening begins. The corners are at 1.");
}

void Blur::describe(Fields& f) {
    f.add("radius", slot::number(radius, {.min = 0, .max = 0.5}),
          "The standard deviation, as a fraction of the image's height.");
}

void Bloom::describe(Fields& f) {
    f.add("threshold", slot::number(threshold, not_negative), "Only light above this level glows.");
    f.add("intensity", slot::number(intensity, {.min = 0, .max = 1000}),
          "The fraction of the light above `threshold` that is added as glow.");
    f.add("radius", slot::number(radius, {.min = 0, .max = 0.5}),
          "The radius of the widest glow, as a fraction of the image's height.");
}

void DepthOfField::describe(Fields& f) {
    f.add("aperture", slot::number(aperture, not_negative),
          "The lens's diameter, in metres. Defaults to `focus_distance` / 25.");
    f.add("focus_distance", slot::number(focus_distance, positive),
          "The distance that is in focus, in metres. Defaults to the camera's.");
}

void MotionBlur::describe(Fields& f) {
    f.add("shutter", slot::number(shutter, {.min = 0, .max = 1e6}),
          "How long the shutter is open, in seconds centred on `time`.");
}

void AmbientOcclusion::describe(Fields& f) {
    f.add(
        "radius", slot::number(radius, positive),
        "The distance within which surfaces occlude each other, in metres. Defaults to a tenth of the view's height.");
    f.add("strength", slot::number(strength, {.min = 0, .max = 8}),
          "The exponent that is applied to the unoccluded fraction. Higher values are darker.");
}

void Outline::describe(Fields& f) {
    f.add("color", slot::color(color), "The lines' colour.");
    f.add("width", slot::number(width, {.min = 0, .max = 0.1}),
          "The lines' width, as a fraction of the image's height. They are at least a pixel wide.");
    f.add("crease_angle", slot::number(crease_angle, {.min = 1, .max = 180}),
          "A line is drawn where normals differ by more than this many degrees.");
}

void HeatDistortion::describe(Fields& f) {
    f.add("strength", slot::number(strength, {.min = 0, .max = 0.2}),
          "The largest displacement, as a fraction of the image's height.");
    f.add("size", slot::number(size, {.min = 1e-4, .max = 10}),
          "The size of a ripple, as a fraction of the image's height.");
    f.add("speed", slot::number(speed), "Multiplies the speed of the animation.");
}

void Caustics::describe(Fields& f) {
    f.add("strength", slot::number(strength, not_negative),
          "The light that the brightest lines add, as a multiple of the surface's own brightness.");
    f.add("size", slot::number(size, positive), "The size of one cell of the pattern, in metres.");
    f.add("speed", slot::number(speed), "Multiplies the speed of the animation.");
    f.add("level", slot::number(level),
          "The height of the water's surface, in metres. Nothing above it gets caustics.");
}

void Effect::describe(Fields& f) {
    f.keep_location(location);
    f.keep_digest(digest);
    f.add("name", slot::text(name),
          "A name for the effect in pointers, where its type also works, and for its result in `\"@pass:NAME\"`.");
}

}  // namespace tintype
