#include "scene/light.hpp"

#include "base/overloaded.hpp"
#include "base/slots.hpp"

#include <glm/geometric.hpp>

namespace tintype {
namespace {

void describe_direction(Fields& f, glm::dvec3& direction) {
    f.add("direction", slot::vector(direction), "The direction in which the light travels.");
    f.forbid(
        "direction", [&direction] { return direction == glm::dvec3(0); }, "a direction cannot be zero");
}

void describe_position(Fields& f, glm::dvec3& position, std::optional<double>& range) {
    f.add("position", slot::vector(position), "The light's position, in metres.");
    f.add("range", slot::number(range, positive),
          "The distance at which the light ends, in metres. At distance d it is multiplied by 1 − (d / `range`)⁴.");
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
          "The angle from the cone's axis within which the light is at full strength, in degrees.");
    f.add("outer_angle", slot::number(outer_angle, {.min = 0, .max = 90, .exclusive_min = true}),
          "The angle from the cone's axis at which the light has faded to zero, in degrees.");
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
    f.add("name", slot::text(name), "A name for the light in pointers.");
    f.add("color", slot::color(color), "The light's colour.");
    f.add("intensity", slot::number(intensity, not_negative),
          "The light's brightness. At 1, a white matte surface that faces the light has the value 1 (at 1 m, for point "
          "and spot lights).");
    f.add("shadow", shadow_slot(shadow),
          "The shadow technique. `true` chooses the best one for the light. See [Lighting](lighting.md).");
    f.add("size", slot::number(size, not_negative),
          "The light's diameter for soft shadows, in metres, or in degrees if it is directional. More `samples` make "
          "the penumbra smoother.")
        .needs("shadow");
    f.add("shadow_resolution", slot::integer(shadow_resolution, {.min = 16, .max = 8192}),
          "The width and height of the light's shadow maps or lightmaps, in texels. By default it follows the image's "
          "size. All lights share one size, the largest of theirs.")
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
          "An equirectangular image, with u = 0.5 + atan2(z, x) / 2π and its top row at +Y. With neither this nor "
          "`color`, the built-in studio is used.");
    f.add("color", slot::color(color), "A uniform colour of light from all directions, used instead of `file`.");
    f.add("intensity", slot::number(intensity, not_negative), "Multiplies the environment's light.");
    f.add("rotation", slot::number(rotation),
          "Rotates the environment about +Y, in degrees, in the same direction as an object's `rotation`.");
    f.add("shadows", slot::flag(shadows),
          "Whether the environment casts shadows, which then replace occlusion maps. More `samples` make them more "
          "accurate.");
    f.forbid(
        "color", [this] { return color && !file.empty(); }, R"(an environment takes "file" or "color", not both)");
}

}  // namespace tintype
