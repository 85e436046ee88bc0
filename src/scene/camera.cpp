#include "scene/camera.hpp"

#include "base/slots.hpp"

#include <glm/glm.hpp>

namespace tintype {
namespace {

// Sixteen numbers are read as column-major, and four arrays as rows. The matrix is transposed if only its transpose has
// the last row 0, 0, 0, 1.
Slot matrix_slot(std::optional<glm::dmat4>& target) {
    const auto store = [&target](const Json& value, const SourceLocation&) {
        std::vector<double> numbers;
        const Json::Array none;
        for (const Json& item : value.array() != nullptr ? *value.array() : none)
            for (const Json& entry : item.array() != nullptr ? *item.array() : Json::Array{item})
                numbers.push_back(entry.number() != nullptr ? *entry.number() : std::nan(""));
        glm::dmat4 matrix(0);
        for (int i = 0; i < 16 && numbers.size() == 16; ++i) matrix[i / 4][i % 4] = numbers[i];
        const auto is_affine = [](const glm::dmat4& m) { return glm::transpose(m)[3] == glm::dvec4(0, 0, 0, 1); };
        if (numbers.size() == 16 && value.array()->size() == 4) matrix = glm::transpose(matrix);
        target = is_affine(matrix)                   ? matrix
                 : is_affine(glm::transpose(matrix)) ? glm::transpose(matrix)
                                                     : glm::dmat4(0);
    };
    return {form::Anything{"16 numbers by columns, or 4 rows of 4", store}};
}

bool is_rigid(const glm::dmat4& matrix) {
    const glm::dmat3 axes(matrix);
    const double volume = glm::length(axes[0]) * glm::length(axes[1]) * glm::length(axes[2]);
    return glm::determinant(axes) > 0.999 * volume && glm::length(matrix[3]) < Range::widest;
}

}  // namespace

void Intrinsics::describe(Fields& f) {
    f.add("fx", slot::number(fx, {.min = 1e-3}), "The focal length, in pixels.").required();
    f.add("fy", slot::number(fy, {.min = 1e-3}), "Defaults to `fx`.");
    f.add("cx", slot::number(cx),
          "Where the axis meets the image, from its left edge; a pixel's centre is at + 0.5. Defaults to the middle.");
    f.add("cy", slot::number(cy), "Likewise, from its top edge.");
}

void Stereo::describe(Fields& f) {
    f.add("layout", slot::word(layout, {"side_by_side", "top_bottom", "anaglyph"}),
          "The left eye is at the left, at the top, or red.");
    f.add("separation", slot::number(separation, not_negative),
          "Between the eyes, in metres. Defaults to `focus_distance` / 30.");
}

void Perspective::describe(Fields& f) {
    f.add("fov", slot::number(fov, {.min = 0.001, .max = 179}), "The vertical angle of view, in degrees.");
    f.add("intrinsics", slot::record("intrinsics", intrinsics), "A pinhole camera's calibration, in place of `fov`.");
}

void Orthographic::describe(Fields& f) {
    f.add("height", slot::number(height, positive), "Of the view, in metres. By default it fits the scene.");
}

void Camera::describe(Fields& f) {
    f.keep_location(location);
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
    f.add("matrix", matrix_slot(matrix),
          "Camera to world, looking along −Z, in place of `position`, `target` and `up`.");
    f.add("from_model", from_model.slot(true),
          "Takes the place and the lens of a model's camera: by name or index, or `true` for the first.")
        .fixed();
    f.keep_location(from_model.location);
    f.add("turn", slot::number(turn),
          "Degrees around the target, as `--turntable` sets it. Framing then holds for every turn.");
    f.add("aperture", slot::number(aperture, not_negative),
          "The lens's diameter in metres. Depth of field smooths as `samples` rise.");
    f.add("focus_distance", slot::number(focus_distance, positive),
          "Where the lens is sharp and the eyes converge, in metres. Defaults to the target's distance.");
    f.add("shutter", slot::number(shutter, {.min = 0, .max = 1e6}),
          "Seconds, centred on `time`. Motion blur smooths as `samples` rise.")
        .fixed();
    f.add("stereo", slot::flag_or_record("stereo", stereo), "Two parallel eyes with off-axis frusta.");
    f.forbid(
        "matrix", [this] { return matrix && !is_rigid(*matrix); },
        "expected a rotation and a translation, as 16 numbers by columns or as 4 rows of 4");
    f.forbid(
        "matrix", [this] { return (matrix ? 1 : 0) + (position || target ? 1 : 0) + (is_from_model() ? 1 : 0) > 1; },
        R"(a camera is placed by one of "matrix", "from_model", or "position" and "target")");
    f.forbid(
        "type", [this] { return !std::holds_alternative<Perspective>(type) && (aperture > 0 || stereo); },
        R"("aperture" and "stereo" need a perspective camera)");
    f.forbid(
        "up", [this] { return up == glm::dvec3(0); }, "a direction cannot be zero");
    f.forbid(
        "near", [this] { return near && *near <= 0 && !std::holds_alternative<Orthographic>(type); },
        "must be above 0 for a perspective camera", "leave it out, and it fits the scene");
    f.forbid(
        "far", [this] { return near && far && *far <= *near; }, R"(must be above "near")");
}

}  // namespace tintype
