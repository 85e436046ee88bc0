#include "scene/light.hpp"

#include "base/slots.hpp"

namespace tintype {
namespace {

void describe_direction(Fields& f, glm::dvec3& direction) {
    f.add("direction", slot::vector(direction), "The way that the light travels.");
    f.forbid(
        "direction", [&direction] { return direction == glm::dvec3(0); }, "a direction cannot be zero");
}

}  // namespace

void DirectionalLight::describe(Fields& f) {
    describe_direction(f, direction);
}

void PointLight::describe(Fields& f) {
    f.add("position", slot::vector(position), "In metres.");
    f.add("range", slot::number(range, positive), "Multiplies the light by 1 − (d / `range`)⁴, so it ends there.");
}

void SpotLight::describe(Fields& f) {
    PointLight::describe(f);
    describe_direction(f, direction);
    f.add("inner_angle", slot::number(inner_angle, {.min = 0, .max = 90}),
          "Degrees from the axis within which the light is full.");
    f.add("outer_angle", slot::number(outer_angle, {.min = 0, .max = 90, .above_min = true}),
          "Degrees from the axis at which it has faded out.");
    f.forbid(
        "inner_angle", [this] { return inner_angle > outer_angle; }, R"(must not be above "outer_angle")");
}

const PointLight* Light::positioned() const {
    const PointLight* spot = std::get_if<SpotLight>(&type);
    return spot != nullptr ? spot : std::get_if<PointLight>(&type);
}

void Light::describe(Fields& f) {
    f.keep_place(place);
    f.add("name", slot::text(name), "Stands for the light in pointers.");
    f.add("color", slot::color(color), "The light's colour.");
    f.add("intensity", slot::number(intensity, not_negative),
          "1 lights a white matte surface that faces it, at 1 m, to 1.");
}

void Environment::describe(Fields& f) {
    f.add("file", slot::file(file),
          "An equirectangular image: u = 0.5 + atan2(z, x) / 2π, top row +Y. With neither this nor `color`, it is the "
          "built-in studio.");
    f.add("color", slot::color(color), "The same light from all sides.");
    f.add("intensity", slot::number(intensity, not_negative), "Multiplies the light.");
    f.add("rotation", slot::number(rotation), "Turns it about +Y like an object, in degrees.");
    f.forbid(
        "color", [this] { return color && !file.empty(); }, R"(an environment takes "file" or "color", not both)");
}

}  // namespace tintype
