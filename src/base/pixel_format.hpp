#pragma once

#include <array>
#include <string_view>

// OpenGL's texture formats as plain data, for scenes as well as for the device.
namespace tintype::gl {

// clang-format off
enum class Format {
    r8, rg8, rgb8, rgba8, srgb8_alpha8, r16, rg16, rgba16, rgb10_a2, r8_snorm, rg8_snorm, rgba8_snorm, r16_snorm,
    rg16_snorm, rgba16_snorm, r16f, rg16f, rgb16f, rgba16f, r32f, rg32f, rgb32f, rgba32f, r11f_g11f_b10f, r8i,
    rg8i, rgba8i, r16i, rg16i, rgba16i, r32i, rg32i, rgba32i, r8ui, rg8ui, rgba8ui, r16ui, rg16ui, rgba16ui, r32ui,
    rg32ui, rgba32ui, depth16, depth24, depth32f, depth24_stencil8, depth32f_stencil8, rgb9e5,
};
// clang-format on

// What a shader reads from a texture, and writes to it.
enum class TexelKind { real, signed_integer, unsigned_integer, depth };

struct FormatTraits {
    std::string_view name;
    int channels;
    int bytes;
    TexelKind kind = TexelKind::real;

    bool is_depth() const { return kind == TexelKind::depth; }
    bool has_stencil() const { return is_depth() && channels == 2; }
    bool is_integer() const { return kind == TexelKind::signed_integer || kind == TexelKind::unsigned_integer; }
};

// In the order of Format. Shaders can draw to all but the last.
inline constexpr auto format_traits = std::to_array<FormatTraits>({
    {"r8", 1, 1},
    {"rg8", 2, 2},
    {"rgb8", 3, 3},
    {"rgba8", 4, 4},
    {"srgb8_alpha8", 4, 4},
    {"r16", 1, 2},
    {"rg16", 2, 4},
    {"rgba16", 4, 8},
    {"rgb10_a2", 4, 4},
    {"r8_snorm", 1, 1},
    {"rg8_snorm", 2, 2},
    {"rgba8_snorm", 4, 4},
    {"r16_snorm", 1, 2},
    {"rg16_snorm", 2, 4},
    {"rgba16_snorm", 4, 8},
    {"r16f", 1, 2},
    {"rg16f", 2, 4},
    {"rgb16f", 3, 6},
    {"rgba16f", 4, 8},
    {"r32f", 1, 4},
    {"rg32f", 2, 8},
    {"rgb32f", 3, 12},
    {"rgba32f", 4, 16},
    {"r11f_g11f_b10f", 3, 4},
    {"r8i", 1, 1, TexelKind::signed_integer},
    {"rg8i", 2, 2, TexelKind::signed_integer},
    {"rgba8i", 4, 4, TexelKind::signed_integer},
    {"r16i", 1, 2, TexelKind::signed_integer},
    {"rg16i", 2, 4, TexelKind::signed_integer},
    {"rgba16i", 4, 8, TexelKind::signed_integer},
    {"r32i", 1, 4, TexelKind::signed_integer},
    {"rg32i", 2, 8, TexelKind::signed_integer},
    {"rgba32i", 4, 16, TexelKind::signed_integer},
    {"r8ui", 1, 1, TexelKind::unsigned_integer},
    {"rg8ui", 2, 2, TexelKind::unsigned_integer},
    {"rgba8ui", 4, 4, TexelKind::unsigned_integer},
    {"r16ui", 1, 2, TexelKind::unsigned_integer},
    {"rg16ui", 2, 4, TexelKind::unsigned_integer},
    {"rgba16ui", 4, 8, TexelKind::unsigned_integer},
    {"r32ui", 1, 4, TexelKind::unsigned_integer},
    {"rg32ui", 2, 8, TexelKind::unsigned_integer},
    {"rgba32ui", 4, 16, TexelKind::unsigned_integer},
    {"depth16", 1, 2, TexelKind::depth},
    {"depth24", 1, 4, TexelKind::depth},
    {"depth32f", 1, 4, TexelKind::depth},
    {"depth24_stencil8", 2, 4, TexelKind::depth},
    {"depth32f_stencil8", 2, 8, TexelKind::depth},
    {"rgb9e5", 3, 4},
});

constexpr const FormatTraits& traits_of(Format format) {
    return format_traits.at(std::size_t(format));
}

static_assert(traits_of(Format::rgb9e5).name == "rgb9e5");

enum class TextureType { texture_2d, array, cube, texture_3d, cube_array, multisample, texture_1d, rectangle };

}  // namespace tintype::gl
