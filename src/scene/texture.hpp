#pragma once

#include "base/fields.hpp"
#include "base/sampler.hpp"

namespace tintype {

enum class Filter { nearest, linear, trilinear, anisotropic };

// Changes to a texture's own sampler.
struct SamplerChoice {
    std::optional<Filter> filter{};
    std::optional<Wrap> wrap{};
    std::optional<glm::vec4> border{};
    SourceLocation location{};

    Sampler applied_to(Sampler sampler) const;
    void describe(Fields& f);
};

struct ImageTexture {
    static constexpr auto type_name = "image";
    static constexpr auto doc =
        "A PNG, JPEG, WebP, BMP, TGA, TIFF, GIF, DDS, Radiance HDR or OpenEXR file of any size.";

    FileRef file{};
    FileData from_model{};  // Set in place of `file` by model importers.
    Sampler sampler{};
    std::optional<bool> flip{};
    std::optional<bool> srgb{};
    std::string swizzle{};
    bool heeds_color_space = true;  // That which its file states, where it is used as a colour.

    void describe(Fields& f);
};

// A procedural texture that blends between two colours.
struct Pattern {
    // Empty for the type's default colours, or for black and white in a data texture such as a height map.
    std::vector<glm::vec3> colors{};

    void describe_colors(Fields& f, std::string_view doc);
};

struct Checker : Pattern {
    static constexpr auto type_name = "checker";
    static constexpr auto doc = "A checkerboard.";

    double squares = 10;

    void describe(Fields& f);
};

struct Brick : Pattern {
    static constexpr auto type_name = "brick";
    static constexpr auto doc = "A brick wall. Used as a height map, the bricks stand out from the mortar.";

    glm::dvec2 size{0.25, 0.1};
    double mortar = 0.015;
    double row_offset = 0.5;

    void describe(Fields& f);
};

struct Noise : Pattern {
    static constexpr auto type_name = "noise";
    static constexpr auto doc = "Cloud-like gradient noise. It tiles seamlessly.";

    int frequency = 4;
    int octaves = 5;
    int seed = 0;

    void describe(Fields& f);
};

struct Marble : Noise {
    static constexpr auto type_name = "marble";
    static constexpr auto doc = "Marble veins, distorted by noise. It tiles seamlessly.";
};

struct Mandelbrot : Pattern {
    static constexpr auto type_name = "mandelbrot";
    static constexpr auto doc = "The Mandelbrot set.";

    glm::dvec2 center{-0.7, 0};
    double width = 3;
    int iterations = 64;

    void describe(Fields& f);
};

struct TestCard {
    static constexpr auto type_name = "test_card";
    static constexpr auto doc = "A built-in picture with colours, ramps, edges and fine detail, for trying filters.";

    int number = 1;
    glm::ivec2 size{640, 480};
    Sampler sampler = bilinear_clamp;
    std::optional<bool> flip{};

    void describe(Fields& f);
};

struct CubeTexture {
    static constexpr auto type_name = "cube";
    static constexpr auto doc = "A cube map of six images, for a `samplerCube` or a `reflection_map`.";

    std::vector<FileRef> files{};
    Sampler sampler{.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp};
    bool flip = false;

    void describe(Fields& f);
};

struct VolumeTexture {
    static constexpr auto type_name = "volume";
    static constexpr auto doc = "A stack of images, for a `sampler3D` or a `sampler2DArray`.";

    std::vector<FileRef> files{};
    FileRef file{};
    Sampler sampler{};

    void describe(Fields& f);
};

struct TextureReference {
    static constexpr auto type_name = "reference";
    static constexpr auto doc = "An image that the scene itself renders or computes. The string `\"@x\"` is short for "
                                "a reference with that `name`.";

    std::string name{};
    SamplerChoice sampler{};

    void describe(Fields& f);
};

struct Texture {
    std::variant<ImageTexture, Checker, Brick, Noise, Marble, Mandelbrot, TestCard, CubeTexture, VolumeTexture,
                 TextureReference>
        type{};
    glm::dvec2 scale{1};
    glm::dvec2 offset{0};
    double rotation = 0;  // Degrees.
    int uv_set = 0;
    SourceLocation location{};
    std::string digest{};

    void describe(Fields& f);
};

using OptionalTexture = std::optional<Texture>;

// Accepts a path, a type name, an "@" reference or an object.
Slot texture_slot(OptionalTexture& target);

}  // namespace tintype
