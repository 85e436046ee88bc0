#pragma once

#include "scene/user_shader.hpp"

namespace tintype {

enum class Curve { neutral, aces, agx, reinhard };

struct Tonemap {
    static constexpr auto type_name = "tonemap";
    static constexpr auto doc = "Maps high-dynamic-range light into the display's range.";

    Curve curve = Curve::neutral;
    double exposure = 0;

    void describe(Fields& f);
};

struct Grayscale {
    static constexpr auto type_name = "grayscale";
    static constexpr auto doc = "Converts display values to grey, as 0.299 R + 0.587 G + 0.114 B.";

    void describe(Fields&) {}
};

struct Sepia {
    static constexpr auto type_name = "sepia";
    static constexpr auto doc = "Tints display values brown, like an old photograph.";

    double amount = 1;

    void describe(Fields& f);
};

struct ColorShift {
    static constexpr auto type_name = "color_shift";
    static constexpr auto doc = "Adds `shift` to display values.";

    glm::dvec3 shift{0.1, 0, -0.1};

    void describe(Fields& f);
};

struct ColorLut {
    static constexpr auto type_name = "lut";
    static constexpr auto doc = "Maps display values through a colour lookup table.";

    FileRef file{};

    void describe(Fields& f);
};

struct Vignette {
    static constexpr auto type_name = "vignette";
    static constexpr auto doc = "Darkens the image toward its corners.";

    double strength = 0.6;
    double radius = 0.4;

    void describe(Fields& f);
};

struct Blur {
    static constexpr auto type_name = "blur";
    static constexpr auto doc = "A Gaussian blur, in linear light.";

    double radius = 0.01;

    void describe(Fields& f);
};

struct Bloom {
    static constexpr auto type_name = "bloom";
    static constexpr auto doc = "Adds a glow around bright areas. Put it before `tonemap`.";

    double threshold = 1;
    double intensity = 0.3;
    double radius = 0.05;

    void describe(Fields& f);
};

struct DepthOfField {
    static constexpr auto type_name = "depth_of_field";
    static constexpr auto doc = "Blurs the image by depth. It is a fast approximation of the camera's `aperture`.";

    std::optional<double> aperture{};
    std::optional<double> focus_distance{};

    void describe(Fields& f);
};

struct MotionBlur {
    static constexpr auto type_name = "motion_blur";
    static constexpr auto doc =
        "Blurs the image along motion vectors. It is a fast approximation of the camera's `shutter`.";

    double shutter = 0.04;

    void describe(Fields& f);
};

struct AmbientOcclusion {
    static constexpr auto type_name = "ambient_occlusion";
    static constexpr auto doc =
        "Screen-space ambient occlusion: darkens the creases that the image's depth and normals show.";

    std::optional<double> radius{};
    double strength = 1;

    void describe(Fields& f);
};

struct Fxaa {
    static constexpr auto type_name = "fxaa";
    static constexpr auto doc = "Smooths jagged edges with FXAA, for images with one sample per pixel.";

    void describe(Fields&) {}
};

struct Outline {
    static constexpr auto type_name = "outline";
    static constexpr auto doc = "Draws lines where the object, the depth or the normal changes.";

    glm::vec3 color{0};
    double width = 0.004;
    double crease_angle = 40;

    void describe(Fields& f);
};

struct HeatDistortion {
    static constexpr auto type_name = "heat_distortion";
    static constexpr auto doc = "Distorts the image like hot air. The ripples rise with `time`.";

    double strength = 0.008;
    double size = 0.06;
    double speed = 1;

    void describe(Fields& f);
};

struct Caustics {
    static constexpr auto type_name = "caustics";
    static constexpr auto doc = "Projects a pattern of underwater caustics from above. It moves with `time`.";

    double strength = 1.5;
    double size = 0.5;
    double speed = 1;
    std::optional<double> level{};

    void describe(Fields& f);
};

struct Effect {
    std::variant<Tonemap, Grayscale, Sepia, ColorShift, ColorLut, Vignette, Blur, Bloom, DepthOfField, MotionBlur,
                 AmbientOcclusion, Fxaa, Outline, HeatDistortion, Caustics, GlslEffect, Shadertoy>
        type{};
    std::string name{};
    std::string digest{};
    SourceLocation location{};

    // Null unless it runs a user's shader.
    const ShaderInputs* shader_inputs() const {
        if (const auto* own = std::get_if<GlslEffect>(&type)) return &own->inputs;
        const auto* toy = std::get_if<Shadertoy>(&type);
        return toy != nullptr ? &toy->inputs : nullptr;
    }
    void describe(Fields& f);
};

}  // namespace tintype
