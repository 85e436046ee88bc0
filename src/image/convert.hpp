#pragma once

#include "base/srgb.hpp"
#include "image/raster.hpp"

namespace tintype {

// Linear with straight alpha. NaN becomes 0, and an infinity a large number.
ImageF to_linear(AnyImage image, Encoding encoding);

// One row, from linear and premultiplied to 8 bits with straight alpha.
void encode_row(const glm::vec4* linear, glm::u8vec4* encoded, int count, Encoding encoding);

// The same, with noise that hides bands. `start` is the first pixel's place in the whole image.
void encode_row_dithered(const glm::vec4* linear, glm::u8vec4* encoded, int count, Encoding encoding, glm::ivec2 start);

// A rectangle in pixels whose sides need not lie between pixels.
struct Window {
    glm::dvec2 corner;
    glm::dvec2 size;
};

// That window of the image at another size: each pixel is the mean of its area, or bilinear when enlarging.
// Colours must be linear and premultiplied.
ImageF resample(const ImageF& image, Window window, glm::ivec2 size);

// `position` is in pixels, with their centres at halves. Beyond the edge, the edge holds.
glm::vec4 read_bilinear(const ImageF& image, glm::vec2 position);

}  // namespace tintype
