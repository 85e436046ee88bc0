#pragma once

#include "base/srgb.hpp"
#include "image/raster.hpp"

namespace tintype {

// Linear with straight alpha. NaN becomes 0, and an infinity a large number.
ImageF to_linear(AnyImage image, Encoding encoding);

// Converts one row from linear premultiplied colour to 8 bits with straight alpha.
void encode_row(const glm::vec4* linear, glm::u8vec4* encoded, int count, Encoding encoding);

// Like encode_row(), with dithering against banding. `start` is the first pixel's position in the whole image.
void encode_row_dithered(const glm::vec4* linear, glm::u8vec4* encoded, int count, Encoding encoding, glm::ivec2 start);

// A rectangle in pixels, with fractional coordinates.
struct Window {
    glm::dvec2 corner;
    glm::dvec2 size;
};

// Resamples a window of the image to `size`, with a box filter when shrinking and bilinearly when enlarging. Colours
// must be linear and premultiplied.
ImageF resample(const ImageF& image, Window window, glm::ivec2 size);

// `position` is in pixels, with pixel centres at half-integers. It is clamped to the edge.
glm::vec4 sample_bilinear(const ImageF& image, glm::vec2 position);

// For formats without soft alpha. It blends the encoded values, as a browser does.
inline glm::u8vec3 over_white(glm::u8vec4 pixel) {
    return (glm::ivec3(pixel) * int(pixel.a) + 255 * (255 - pixel.a) + 127) / 255;
}

}  // namespace tintype
