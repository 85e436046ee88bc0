#pragma once

#include "image/color_space.hpp"

// The coding-independent code points of ITU-T H.273, which a PNG's cICP chunk holds.
namespace tintype {

// From the chunk's four bytes. There is none for a code that is reserved or unspecified.
std::optional<ImageColorSpace> cicp_color_space(std::string_view chunk);

// Converts an image of integers whose `space` has a `transfer` to sRGB, or to linear floats if it has high dynamic
// range.
void apply_cicp(AnyImage& image, const ImageColorSpace& space);

}  // namespace tintype
