#include "render/core/readback.hpp"

#include <algorithm>
#include <bit>

namespace tintype {
namespace {

// Whether any value is a NaN, infinite or too bright. It has no branches, so that the compiler vectorises it.
bool holds_extreme(const float* values, int count) {
    std::int32_t largest = 0;
    for (int i = 0; i < count; ++i) largest = std::max(largest, std::bit_cast<std::int32_t>(values[i]) & 0x7FFFFFFF);
    return largest > std::bit_cast<std::int32_t>(brightest_sample);
}

}  // namespace

void make_finite(std::span<glm::vec4> row, glm::ivec2 first_pixel, Rendering& result) {
    if (!holds_extreme(&row.data()->r, 4 * int(row.size()))) return;
    for (glm::vec4& pixel : row) {
        const glm::ivec2 position(first_pixel.x + int(&pixel - row.data()), first_pixel.y);
        if (glm::any(glm::isnan(pixel)) || glm::any(glm::isinf(pixel))) {
            glm::ivec2& first = result.first_non_finite;
            if (result.non_finite_samples++ == 0 || std::pair(position.y, position.x) < std::pair(first.y, first.x))
                first = position;
        }
        pixel =
            glm::clamp(glm::mix(pixel, glm::vec4(0, 0, 0, 1), glm::isnan(pixel)), -brightest_sample, brightest_sample);
        pixel.a = std::clamp(pixel.a, 0.0F, 1.0F);
    }
}

ImageF read_finite(gl::Device& device, const gl::Texture& texture, glm::ivec2 corner, Rendering& result) {
    ImageF image = device.read(texture);
    for (int y = 0; y < image.height(); ++y) {
        const std::span row(image.row(y), image.width());
        make_finite(row, {corner.x, corner.y + y}, result);
    }
    return image;
}

void clamp_colors(ImageF& image) {
    std::ranges::transform(image.pixels(), image.data(), clamp_color);
}

gl::Texture upload_image(RenderContext& gpu, ImageF image, bool with_mips) {
    image.flip_rows();
    gl::Texture texture =
        gpu.scratch({.size = image.size(), .levels = with_mips ? gl::full_mip_count(image.size()) : 1});
    texture.upload(image.data());
    return texture;
}

}  // namespace tintype
