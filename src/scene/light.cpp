#include "scene/light.hpp"

#include "base/overloaded.hpp"
#include "base/slots.hpp"

#include <glm/geometric.hpp>

namespace tintype {
namespace {

void describe_direction(Fields& f, glm::dvec3& direction) {
    f.add("direction", slot::vector(direction), "The way that the light travels.");
    f.forbid(
        "direction", [&direction] { return direction == glm::dvec3(0); }, "a direction cannot be zero");
}

void describe_position(Fields& f, glm::dvec3& position, std::optional<double>& range) {
    f.add("position", slot::vector(position), "In metres.");
    f.add("range", slot::number(range, positive), "Multiplies the light by 1 − (d / `range`)⁴, so it ends there.");
}

Slot shadow_slot(ShadowKind& target) {
    const form::Flag flag{[&target](bool on) { target = on ? ShadowKind::best : ShadowKind::none; }};
    const form::Word word{{"map", "cascaded", "paraboloid", "volume", "planar", "blob", "baked"},
                          [&target](std::size_t i) { target = ShadowKind(std::size_t(ShadowKind::map) + i); }};
    return slot::either({{flag}, {word}}, false);
}

}  // namespace

void DirectionalLight::describe(Fields& f) {
    describe_direction(f, direction);
}

void PointLight::describe(Fields& f) {
    describe_position(f, position, range);
}

void SpotLight::describe(Fields& f) {
    describe_position(f, position, range);
    describe_direction(f, direction);
    f.add("inner_angle", slot::number(inner_angle, {.min = 0, .max = 90}),
          "Degrees from the axis within which the light is full.");
    f.add("outer_angle", slot::number(outer_angle, {.min = 0, .max = 90, .exclusive_min = true}),
          "Degrees from the axis at which it has faded out.");
    f.forbid(
        "inner_angle", [this] { return inner_angle > outer_angle; }, R"(must not be above "outer_angle")");
}

Emitter Light::emitter() const {
    return std::visit(
        Overloaded{[](const AmbientLight&) { return Emitter{}; },
                   [](const DirectionalLight& sun) { return Emitter{.direction = glm::normalize(sun.direction)}; },
                   [](const PointLight& point) { return Emitter{.position = point.position, .range = point.range}; },
                   [](const SpotLight& spot) {
                       return Emitter{spot.position, glm::normalize(spot.direction), spot.range, spot.outer_angle};
                   }},
        type);
}

void Light::describe(Fields& f) {
    f.keep_location(location);
    f.add("name", slot::text(name), "Stands for the light in pointers.");
    f.add("color", slot::color(color), "The light's colour.");
    f.add("intensity", slot::number(intensity, not_negative),
          "1 lights a white matte surface that faces it, at 1 m, to 1.");
    f.add("shadow", shadow_slot(shadow), "`true` is the best kind for the light. See [Lighting](lighting.md).");
    f.add("size", slot::number(size, not_negative),
          "Its diameter in metres, or in degrees if directional. Shadows soften as `samples` rise.")
        .needs("shadow");
    f.add("shadow_resolution", slot::integer(shadow_resolution, {.min = 16, .max = 8192}),
          "The side of its shadow maps or lightmaps. By default it follows the image's size. Lights share the largest.")
        .needs("shadow")
        .fixed();
    const auto is_directional = [this] { return std::holds_alternative<DirectionalLight>(type); };
    f.forbid(
        "shadow", [this] { return is_ambient() && shadow > ShadowKind::best && shadow != ShadowKind::baked; },
        "an ambient light's only kind of shadow is baked occlusion", R"(use "baked")");
    f.forbid(
        "shadow", [=, this] { return shadow == ShadowKind::cascaded && !is_directional(); },
        R"("cascaded" needs a directional light)", R"(use "map")");
    f.forbid(
        "shadow", [=, this] { return shadow == ShadowKind::paraboloid && is_directional(); },
        R"("paraboloid" needs a point or spot light)", R"(use "map")");
    f.forbid(
        "size", [=, this] { return is_directional() && size > 120; },
        "a directional light is at most 120 degrees across");
}

void Environment::describe(Fields& f) {
    f.add("file", slot::file(file),
          "An equirectangular image: u = 0.5 + atan2(z, x) / 2π, top row +Y. With neither this nor `color`, it is the "
          "built-in studio.");
    f.add("color", slot::color(color), "The same light from all sides.");
    f.add("intensity", slot::number(intensity, not_negative), "Multiplies the light.");
    f.add("rotation", slot::number(rotation), "Turns it about +Y like an object, in degrees.");
    f.add("shadows", slot::flag(shadows),
          "Whether it casts shadows, in place of occlusion maps. They refine as `samples` rise.");
    f.forbid(
        "color", [this] { return color && !file.empty(); }, R"(an environment takes "file" or "color", not both)");
}

}  // namespace tintype
