#pragma once

#include "scene/model_choice.hpp"

#include <glm/mat4x4.hpp>

namespace tintype {

struct Intrinsics {
    double fx = 1;
    std::optional<double> fy{};
    std::optional<double> cx{};
    std::optional<double> cy{};

    void describe(Fields& f);
};

struct Perspective {
    static constexpr auto type_name = "perspective";
    static constexpr auto doc = "A perspective projection, in which distant objects look smaller.";

    double fov = 45;
    std::optional<Intrinsics> intrinsics{};

    void describe(Fields& f);
};

struct Orthographic {
    static constexpr auto type_name = "orthographic";
    static constexpr auto doc = "A parallel projection, in which an object's size does not change with distance.";

    std::optional<double> height{};

    void describe(Fields& f);
};

struct Panorama {
    static constexpr auto type_name = "panorama";
    static constexpr auto doc = "A 360° equirectangular image, with the target at its centre.";

    void describe(Fields&) {}
};

enum class StereoLayout { side_by_side, top_bottom, anaglyph };

struct Stereo {
    StereoLayout layout = StereoLayout::side_by_side;
    std::optional<double> separation{};

    void describe(Fields& f);
};

enum class NamedView { front, back, left, right, top, bottom, corner };
constexpr std::array<std::string_view, 7> view_names{"front", "back", "left", "right", "top", "bottom", "corner"};

// The azimuth and the elevation, in degrees.
glm::dvec2 angles_of(NamedView view);

struct Camera {
    std::variant<Perspective, Orthographic, Panorama> type{};
    std::optional<glm::dvec3> position{};
    std::optional<glm::dvec3> target{};
    glm::dvec3 up{0, 1, 0};
    double azimuth = 30;
    double elevation = 20;
    std::optional<NamedView> view{};  // It sets the two above.
    bool view_replaces_angles = false;
    std::vector<NamedView> same_scale_as{};
    std::optional<double> margin{};
    std::optional<double> near{};
    std::optional<double> far{};
    std::optional<glm::dmat4> matrix{};
    ModelChoice from_model{false};
    std::optional<double> turn{};
    double aperture = 0;
    std::optional<double> focus_distance{};
    double shutter = 0;
    std::optional<Stereo> stereo{};
    SourceLocation location{};

    bool is_panorama() const { return std::holds_alternative<Panorama>(type); }
    bool is_from_model() const { return from_model.which != decltype(from_model.which)(false); }
    bool is_framed() const { return !position && !matrix && !is_from_model(); }
    double filled_share() const { return margin ? 1 - 2 * *margin : 0.88; }  // Of the image's width or height.
    void describe(Fields& f);
};

}  // namespace tintype
