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

void describe_diameter(Fields& f, double& size) {
    f.add("size", slot::number(size, not_negative),
          "The light's diameter for soft shadows, in metres. Without `trace`, more `samples` make them smoother.");
}

Slot shadow_slot(Light& light) {
    const auto set = [&light](ShadowKind kind) { std::tie(light.shadow, light.states_shadow) = std::pair(kind, true); };
    const form::Flag flag{[set](bool on) { set(on ? ShadowKind::best : ShadowKind::none); }};
    const form::Word word{{"map", "cascaded", "paraboloid", "volume", "planar", "blob", "baked"},
                          [set](std::size_t i) { set(ShadowKind(std::size_t(ShadowKind::map) + i)); }};
    return slot::either({{flag}, {word}}, false);
}

}  // namespace

void AmbientLight::describe(Fields& f) {
    f.add("size", slot::number(size, not_negative), "It has no effect on this kind of light, and gives a warning.");
}

void DirectionalLight::describe(Fields& f) {
    describe_direction(f, direction);
    f.add("size", slot::number(size, not_negative),
          "The light's diameter for soft shadows, in degrees. Without `trace`, more `samples` make them smoother.");
    f.forbid(
        "size", [this] { return size > 120; }, "a directional light is at most 120 degrees across");
}

void PointLight::describe(Fields& f) {
    describe_position(f, position, range);
    describe_diameter(f, size);
}

void SpotLight::describe(Fields& f) {
    describe_position(f, position, range);
    describe_direction(f, direction);
    f.add("inner_angle", slot::number(inner_angle, {.min = 0, .max = 90}),
          "The angle from the cone's axis within which the light is at full strength, in degrees.");
    f.add("outer_angle", slot::number(outer_angle, {.min = 0, .max = 90, .exclusive_min = true}),
          "The angle from the cone's axis at which the light has faded to zero, in degrees.");
    describe_diameter(f, size);
    f.forbid(
        "inner_angle", [this] { return inner_angle > outer_angle; }, R"(must not be above "outer_angle")");
}

void AreaLight::describe(Fields& f) {
    f.add("position", slot::vector(position), "The rectangle's centre, in metres.");
    describe_direction(f, direction);
    f.add("up", slot::vector(up),
          "The direction of its height. If that is parallel to `direction`, Z or else Y is used.");
    f.add("size", slot::number_or_vector(size, {.min = 1e-6, .max = 1e9}), "Its width and height, in metres.");
}

glm::dmat2x3 AreaLight::edges() const {
    const glm::dvec3 forward = glm::normalize(direction);
    glm::dvec3 across = glm::cross(up, forward);
    if (glm::length(across) <= 1e-6 * glm::length(up))
        across = glm::cross(std::abs(forward.z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0), forward);
    across = glm::normalize(across);
    return {across * size.x, glm::cross(forward, across) * size.y};
}

Emitter Light::emitter() const {
    return std::visit(
        Overloaded{
            [](const AmbientLight&) { return Emitter{}; },
            [](const DirectionalLight& sun) {
                return Emitter{.direction = glm::normalize(sun.direction), .size = sun.size};
            },
            [](const PointLight& point) {
                return Emitter{.position = point.position, .range = point.range, .size = point.size};
            },
            [](const SpotLight& spot) {
                return Emitter{spot.position, glm::normalize(spot.direction), spot.range, spot.outer_angle, spot.size};
            },
            [](const AreaLight& area) {
                return Emitter{area.position, glm::normalize(area.direction), {}, 90, glm::length(area.size)};
            }},
        type);
}

glm::dvec4 Light::cone() const {
    const auto* spot = std::get_if<SpotLight>(&type);
    if (spot == nullptr) return {0, 0, 0, 1};
    const double outer = std::cos(glm::radians(spot->outer_angle));
    return glm::dvec4(-glm::normalize(spot->direction), -outer) /
           std::max(std::cos(glm::radians(spot->inner_angle)) - outer, 1e-5);
}

void Light::describe(Fields& f) {
    f.keep_location(location);
    f.add("name", slot::text(name), "A name for the light in pointers.");
    f.add("color", slot::color(color), "The light's colour.");
    f.add("intensity", slot::number(intensity, not_negative),
          "The light's brightness. At 1, a white matte surface that faces the light has the value 1 (at 1 m, for point "
          "and spot lights).");
    f.add("shadow", shadow_slot(*this),
          "The shadow technique. `true` chooses the best one for the light. With `trace`, every light casts exact "
          "shadows unless this is `false`. See [Lighting](lighting.md).");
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
          "Whether the environment's light is traced, so that it casts shadows and bounces. That replaces occlusion "
          "maps. More `samples` make it more accurate.");
    f.add("baked", slot::flag(baked),
          "Whether lightmaps already hold the environment's light. It then gives none to objects that have a "
          "`lightmap`.");
    f.forbid(
        "baked", [this] { return baked && shadows; }, R"(a baked environment cannot go with "shadows")");
    f.forbid(
        "color", [this] { return color && !file.empty(); }, R"(an environment takes "file" or "color", not both)");
}

void TraceSettings::describe(Fields& f) {
    f.add(
        "paths", slot::integer(paths, {.min = 1, .max = 65536}),
        "The number of paths for each pixel in all, whatever `samples` is. By default, each part of the image gets as "
        "many as its noise calls for.");
    f.add("bounces", slot::integer(bounces, {.min = 0, .max = 1024}),
          "The most surfaces that light meets on its way to the one that the camera sees. 0 gives direct light only.");
    f.add("denoise", slot::flag(denoise), "Whether to remove the remaining noise from the light.");
}

}  // namespace tintype
