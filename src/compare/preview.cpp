#include "compare/preview.hpp"

#include "base/overloaded.hpp"
#include "base/parallel.hpp"
#include "image/color.hpp"

#include <cmath>

namespace tintype {
namespace {

template <class Pixel, class Show>
Image8 show_each(const Raster<Pixel>& image, Show show) {
    Image8 shown(image.width(), image.height());
    parallel_for(image.height(), 64,
                 [&](int begin, int end) { std::transform(image.row(begin), image.row(end), shown.row(begin), show); });
    return shown;
}

template <class Show>
Image8 show_finite(const ImageF& image, Show show) {
    return show_each(image, [&](glm::vec4 pixel) {
        if (pixel.a == 0) return glm::u8vec4(0);
        if (glm::any(glm::isnan(pixel)) || glm::any(glm::isinf(pixel))) return glm::u8vec4(255, 0, 255, 255);
        return glm::u8vec4(show(pixel), to_unorm8(pixel.a));
    });
}

// From white at the nearest to dark grey at the furthest, by logarithm; black where nothing was hit.
Image8 show_depth(const ImageF& image) {
    float nearest = std::numeric_limits<float>::max();
    float furthest = 0;
    for (const glm::vec4& pixel : image.pixels()) {
        if (pixel.r <= 0 || !std::isfinite(pixel.r)) continue;
        nearest = std::min(nearest, pixel.r);
        furthest = std::max(furthest, pixel.r);
    }
    const float start = std::log(nearest);
    const float span = furthest > nearest ? std::log(furthest) - start : 1;
    return show_finite(image, [&](glm::vec4 pixel) {
        return glm::u8vec3(pixel.r > 0 ? to_unorm8(1 - 0.8F * (std::log(pixel.r) - start) / span) : 0);
    });
}

// Multiplying by an irrational fraction of 2^32 sends consecutive ids far apart.
glm::u8vec3 show_id(glm::vec4 pixel) {
    const auto id = static_cast<std::uint32_t>(std::clamp(pixel.r, 0.0F, 0x1p24F));
    if (id == 0) return glm::u8vec3(0);
    return {64U + (((id * glm::uvec3(0xD1B54A33, 0xABC98389, 0x8CB92BA7)) >> 24U) * 3U) / 4U};
}

glm::u8vec3 show_normal(glm::vec4 pixel) {
    const glm::vec4 unit = 0.5F * pixel + 0.5F;
    return {to_unorm8(unit.x), to_unorm8(unit.y), to_unorm8(unit.z)};
}

Image8 show_floats(const ImageF& image, Content content) {
    if (content == Content::depth) return show_depth(image);
    if (content == Content::ids) return show_finite(image, show_id);
    if (content == Content::normals) return show_finite(image, show_normal);
    return show_finite(image, [&srgb = SrgbTables::get()](glm::vec4 pixel) {
        return glm::u8vec3(srgb.encode(pixel.r), srgb.encode(pixel.g), srgb.encode(pixel.b));
    });
}

}  // namespace

Image8 preview(const AnyImage& image, Content content) {
    const auto narrow = [](glm::u16vec4 pixel) { return glm::u8vec4((glm::ivec4(pixel) + 128) / 257); };
    return std::visit(Overloaded{[](const Image8& bytes) { return bytes.clone(); },
                                 [&](const Image16& words) { return show_each(words, narrow); },
                                 [&](const ImageF& floats) { return show_floats(floats, content); }},
                      image);
}

}  // namespace tintype
