#pragma once

#include "render/core/render_context.hpp"
#include "render/core/rendering.hpp"

namespace tintype {

constexpr float brightest_sample = 1e30F;  // The sum of 4096 such samples is still finite.

inline glm::vec4 clamp_color(glm::vec4 color) {
    return glm::clamp(color, glm::vec4(0), glm::vec4(glm::vec3(brightest_sample), 1));
}

// Replaces each NaN and infinity before it can spread, and counts it in `result`. The row starts at `first_pixel` of
// the image.
void make_finite(std::span<glm::vec4> row, glm::ivec2 first_pixel, Rendering& result);

// Reads a texture, top row first, as finite values. Its top left lies at `corner` of the image.
ImageF read_finite(gl::Device& device, const gl::Texture& texture, glm::ivec2 corner, Rendering& result);

void clamp_colors(ImageF& image);

// With `with_mips`, the texture has room for mip levels, which are not filled.
gl::Texture upload_image(RenderContext& gpu, ImageF image, bool with_mips);

}  // namespace tintype
