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
    return glm::determinant(axes) > 0.999 * volume && glm::length(matrix[3]) < Range::max_magnitude;
}

}  // namespace

glm::dvec2 angles_of(NamedView view) {
    const Camera usual;
    const std::array<glm::dvec2, view_names.size()> angles{
        {{0, 0}, {180, 0}, {-90, 0}, {90, 0}, {0, 90}, {0, -90}, {usual.azimuth, usual.elevation}}};
    return angles.at(std::size_t(view));
}

void Intrinsics::describe(Fields& f) {
    f.add("fx", slot::number(fx, {.min = 1e-3}), "The horizontal focal length, in pixels.").required();
    f.add("fy", slot::number(fy, {.min = 1e-3}), "The vertical focal length, in pixels. Defaults to `fx`.");
    f.add("cx", slot::number(cx),
          "The principal point, in pixels from the image's left edge. Pixel centres are at + 0.5. Defaults to the "
          "image's centre.");
    f.add("cy", slot::number(cy),
          "The principal point, in pixels from the image's top edge. Defaults to the image's centre.");
}

void Stereo::describe(Fields& f) {
    f.add("layout", slot::word(layout, {"side_by_side", "top_bottom", "anaglyph"}),
          "How the two views share the image. The left eye's view is on the left, on top, or in the red channel.");
    f.add("separation", slot::number(separation, not_negative),
          "The distance between the eyes, in metres. Defaults to `focus_distance` / 30.");
}

void Perspective::describe(Fields& f) {
    f.add("fov", slot::number(fov, {.min = 0.001, .max = 179}), "The vertical field of view, in degrees.");
    f.add("intrinsics", slot::record("intrinsics", intrinsics),
          "A pinhole camera's calibration, used instead of `fov`.");
}

void Orthographic::describe(Fields& f) {
    f.add("height", slot::number(height, positive), "The height of the view, in metres. By default it fits the scene.");
}

void Camera::describe(Fields& f) {
    f.keep_location(location);
    f.add("position", slot::vector(position),
          "The camera's position, in metres. Without it, the camera frames the scene automatically from `azimuth` and "
          "`elevation`.");
    f.add(
        "target", slot::vector(target),
        "The point that the camera looks at. Defaults to the origin, or to the scene's centre with automatic framing.");
    f.add("up", slot::vector(up),
          "The direction that points up in the image. If the view is parallel to it, −Z is used when looking down, and "
          "+Z when looking up.");
    f.add("azimuth", slot::number(azimuth),
          "With automatic framing, the camera's angle around the scene, in degrees from +Z toward +X.");
    f.add("elevation", slot::number(elevation, {.min = -90, .max = 90}),
          "With automatic framing, the camera's angle above the horizon, in degrees.");
    const std::vector<std::string_view> views(view_names.begin(), view_names.end());
    f.add("view", slot::word(view, views),
          "With automatic framing, a side to look from, in place of `azimuth` and `elevation`. `front` is +Z and "
          "`right` is +X. The studio turns with it.");
    f.add("same_scale_as", slot::list(same_scale_as, [views](NamedView& item) { return slot::word(item, views); }),
          "Automatic framing takes the largest scale at which these views would fit too. `--views` sets it.");
    f.add("margin", slot::number(margin, {.min = 0, .max = 0.49}),
          "With automatic framing, the free space at each edge of the tighter side, as a share of the image. Defaults "
          "to 0.06.");
    f.finally([this] {
        view_replaces_angles = view && (azimuth != Camera().azimuth || elevation != Camera().elevation);
        if (view) std::tie(azimuth, elevation) = std::pair(angles_of(*view).x, angles_of(*view).y);
    });
    f.add("near", slot::number(near),
          "The distance to the near clipping plane, in metres. By default it fits the scene.");
    f.add("far", slot::number(far, positive),
          "The distance to the far clipping plane, in metres. By default it fits the scene.");

    f.forbid(
        "position", [this] { return position && *position == target.value_or(glm::dvec3(0)); },
        "the camera's position equals its target, so it looks nowhere",
        R"(move one of them; "target" defaults to [0, 0, 0])");
    f.add("matrix", matrix_slot(matrix),
          "The camera-to-world matrix, used instead of `position`, `target` and `up`. The camera looks along its −Z.");
    f.add("from_model", from_model.slot(true),
          "Uses the position, orientation and projection of a camera in a model. Give its name or index, or `true` for "
          "the first.")
        .fixed();
    f.keep_location(from_model.location);
    f.add("turn", slot::number(turn),
          "Orbits the camera around the target by this many degrees. `--turntable` sets it. Automatic framing then "
          "fits the scene from every angle.");
    f.add("aperture", slot::number(aperture, not_negative),
          "The lens's diameter in metres, for depth of field. More `samples` make the blur smoother.");
    f.add("focus_distance", slot::number(focus_distance, positive),
          "The distance in metres that is in focus, and at which stereo views converge. Defaults to the target's "
          "distance.");
    f.add("shutter", slot::number(shutter, {.min = 0, .max = 1e6}),
          "How long the shutter is open for motion blur, in seconds centred on `time`. More `samples` make the blur "
          "smoother.")
        .fixed();
    f.add("stereo", slot::flag_or_record("stereo", stereo),
          "Renders a stereo pair, from two parallel cameras with off-axis frusta.");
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
        "view", [this] { return !is_framed() && (view || !same_scale_as.empty()); },
        "views need automatic framing, and this camera is placed", R"(remove "position", "matrix" or "from_model")");
    f.forbid(
        "margin", [this] { return margin && !is_framed() && !std::holds_alternative<Orthographic>(type); },
        "a margin needs automatic framing, and this camera is placed",
        R"(remove "position", "matrix" or "from_model")");
    f.forbid(
        "up", [this] { return up == glm::dvec3(0); }, "a direction cannot be zero");
    f.forbid(
        "near", [this] { return near && *near <= 0 && !std::holds_alternative<Orthographic>(type); },
        "must be above 0 for a perspective camera", "leave it out, and it fits the scene");
    f.forbid(
        "far", [this] { return near && far && *far <= *near; }, R"(must be above "near")");
}

}  // namespace tintype
