#pragma once

#include "base/srgb.hpp"
#include "image/raster.hpp"

#include <vector>

namespace tintype {

enum class TexelFormat { unorm8, srgb8, unorm16, float16, float32 };

// An image as a texture holds it.
struct Texels {
    TexelFormat format = TexelFormat::unorm8;
    std::vector<AnyImage> levels;  // Largest first; bottom row first. Half floats lie in an Image16.
    bool translucent = false;      // Alpha counts and is somewhere below 1; then colours are premultiplied.
};

struct TexelOptions {
    Encoding encoding = Encoding::none;
    bool alpha_is_opacity = false;
    bool mips = true;
    bool flip = true;  // False keeps the top row first.
};

// Mip levels are means by area, in linear light, at any size: the driver's own drop texels at odd sizes.
Texels make_texels(AnyImage image, TexelOptions options);

}  // namespace tintype
