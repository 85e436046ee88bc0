#pragma once

#include "base/srgb.hpp"
#include "image/raster.hpp"

#include <string>
#include <vector>

namespace tintype {

enum class TexelFormat { unorm8, srgb8, unorm16, float16, float32 };

// An image and its mip levels, ready to upload as a texture.
struct Texels {
    TexelFormat format = TexelFormat::unorm8;
    std::vector<AnyImage> levels;  // Largest first; bottom row first. Half floats are stored in an Image16.
    bool translucent = false;      // Alpha is opacity and is below 1 somewhere. Colours are then premultiplied.
};

struct TexelOptions {
    Encoding encoding = Encoding::none;
    bool alpha_is_opacity = false;
    bool mips = true;
    bool flip = true;                // False keeps the top row first.
    std::string swizzle{};           // Four of r, g, b, a, 0 and 1, or none.
    bool heeds_color_space = false;  // For whoever decodes the file: see apply_color_space().
};

// Builds mip levels with a box filter in linear light, at any size. The driver's own mipmaps drop texels at odd sizes.
Texels make_texels(AnyImage image, const TexelOptions& options);

void apply_swizzle(AnyImage& image, const std::string& swizzle);

}  // namespace tintype
