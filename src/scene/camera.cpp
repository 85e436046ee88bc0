#include "scene/camera.hpp"

#include "base/slots.hpp"

namespace tintype {

void Perspective::describe(Fields& f) {
    f.add("fov", slot::number(fov, {.min = 0.001, .max = 179}), "The vertical angle of view, in degrees.");
}

void Orthographic::describe(Fields& f) {
    f.add("height", slot::number(height, positive), "Of the view, in metres. By default it fits the scene.");
}

void Camera::describe(Fields& f) {
    f.keep_place(place);
    f.add("position", slot::vector(position),
          "Without it, the camera frames the scene from `azimuth` and `elevation`.");
    f.add("target", slot::vector(target),
          "The point that it looks at: by default the origin, or the scene's middle when framing.");
    f.add("up", slot::vector(up), "Points up in the image. Looking straight along it, −Z does.");
    f.add("azimuth", slot::number(azimuth), "When framing: degrees from +Z toward +X.");
    f.add("elevation", slot::number(elevation, {.min = -90, .max = 90}), "When framing: degrees above the horizon.");
    f.add("near", slot::number(near), "Nothing nearer is drawn, in metres. By default it fits the scene.");
    f.add("far", slot::number(far, positive), "Nothing farther is drawn, in metres. By default it fits the scene.");

    f.forbid(
        "position", [this] { return position && *position == target.value_or(glm::dvec3(0)); },
        "the camera's position equals its target, so it looks nowhere",
        R"(move one of them; "target" defaults to [0, 0, 0])");
    f.forbid(
        "up", [this] { return up == glm::dvec3(0); }, "a direction cannot be zero");
    f.forbid(
        "near", [this] { return near && *near <= 0 && !std::holds_alternative<Orthographic>(type); },
        "must be above 0 for a perspective camera", "leave it out, and it fits the scene");
    f.forbid(
        "far", [this] { return near && far && *far <= *near; }, R"(must be above "near")");
}

}  // namespace tintype
