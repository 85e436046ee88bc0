#include "world/environment/prefilter.hpp"

#include "base/parallel.hpp"
#include "image/convert.hpp"
#include "world/environment/equirect.hpp"

#include <bit>

// Each level is an exact convolution, free of noise even around a sun. To make that cheap, the lobe is split into rings
// of doubling width, and each ring is summed over an image that is just fine enough for it. The images' alpha channel
// accumulates the weights.
namespace tintype {
namespace {

constexpr int coarsest_height = 16;
constexpr float ring_texels = 6;  // A ring's outer radius, in texels of its image.

// Averages by solid angle, so that the total light stays the same.
ImageF downsample_equirect(const ImageF& image) {
    ImageF result(image.width() / 2, image.height() / 2);
    for (int y = 0; y < result.height(); ++y) {
        const float upper = equirect_solid_angle(image.size(), 2 * y),
                    lower = equirect_solid_angle(image.size(), 2 * y + 1);
        const float fraction = upper / (upper + lower);
        for (int x = 0; x < result.width(); ++x)
            result.at(x, y) = (image.at(2 * x, 2 * y) + image.at(2 * x + 1, 2 * y)) * (fraction / 2) +
                              (image.at(2 * x, 2 * y + 1) + image.at(2 * x + 1, 2 * y + 1)) * ((1 - fraction) / 2);
    }
    return result;
}

// Rows past a pole continue on the opposite meridian.
const glm::vec4& wrapped_texel(const ImageF& image, int x, int y) {
    const int row = std::clamp(y, 0, image.height() - 1);
    return image.at((x + (row != y ? image.width() / 2 : 0)) & (image.width() - 1), row);
}

// Doubles the size with bilinear filtering.
ImageF upsample_equirect(const ImageF& image) {
    ImageF result(2 * image.width(), 2 * image.height());
    std::vector<glm::vec4> blend(image.width() + 2);
    for (int y = 0; y < result.height(); ++y) {
        for (int x = -1; x <= image.width(); ++x)
            blend[x + 1] =
                0.75F * wrapped_texel(image, x, y / 2) + 0.25F * wrapped_texel(image, x, y / 2 + y % 2 * 2 - 1);
        for (int x = 0; x < result.width(); ++x)
            result.at(x, y) = 0.75F * blend[x / 2 + 1] + 0.25F * blend[x / 2 + x % 2 * 2];
    }
    return result;
}

// D(h)·(n·l) with the view along the normal, unnormalised; `cosine` is n·l.
float ggx_lobe(float cosine, float alpha) {
    const float denominator = (1 + cosine) / 2 * (alpha * alpha - 1) + 1;
    return std::max(cosine, 0.0F) * alpha * alpha / (denominator * denominator);
}

// 1 near the lobe's axis, falling smoothly to 0 at the outer radius of the ring for an image of this height.
float ring_falloff(float cosine, int height) {
    if (height <= coarsest_height) return 1;
    const float radius = ring_texels * glm::pi<float>() / float(height);
    return 1 - glm::smoothstep(radius / 3, radius, std::sqrt(std::max(2 - 2 * cosine, 0.0F)));
}

// Adds one ring of the lobe to `sums`, which is as large as `image`. The weights depend only on two rows and a shift
// along them, so the inner loop is a plain multiply and add.
void add_ring(const ImageF& image, float alpha, bool is_innermost, ImageF& sums) {
    const int width = image.width(), height = image.height();
    const int row_radius = height <= coarsest_height ? height : int(ring_texels) + 1;
    constexpr int texels_worth_a_thread = 8192;
    parallel_for(height, std::max(texels_worth_a_thread / width, 8), [&](int begin, int end) {
        std::vector<glm::vec4> wrapped(2 * width);
        for (int y = begin; y < end; ++y) {
            const glm::vec3 axis = equirect_direction({0.5F, (float(y) + 0.5F) / float(height)});
            for (int row = std::max(y - row_radius, 0); row <= std::min(y + row_radius, height - 1); ++row) {
                std::copy_n(image.row(row), width, std::copy_n(image.row(row), width, wrapped.data()));
                const glm::vec3 start = equirect_direction({0.5F, (float(row) + 0.5F) / float(height)});
                const float area = equirect_solid_angle(image.size(), row);
                for (int shift = 0; shift <= width / 2; ++shift) {
                    const float cosine =
                        axis.y * start.y + axis.x * start.x * std::cos(float(shift) * glm::pi<float>() / float(height));
                    const float outer = ring_falloff(cosine, height);
                    if (outer == 0 || cosine <= 0) break;
                    const float fraction = outer - (is_innermost ? 0 : ring_falloff(cosine, 2 * height));
                    const float weight =
                        fraction * ggx_lobe(cosine, alpha) * area * (shift % (width / 2) == 0 ? 0.5F : 1);
                    const float* __restrict right = &wrapped[shift].r;
                    const float* __restrict left = &wrapped[width - shift].r;
                    float* __restrict sum = &sums.row(y)->r;
                    for (int i = 0; i < 4 * width; ++i) sum[i] += weight * (left[i] + right[i]);
                }
            }
        }
    });
}

// `pyramid` runs from coarse to fine.
ImageF convolve_ggx(const std::vector<ImageF>& pyramid, float alpha, int height) {
    // The widest lobe is smooth enough for one ring; where two meet, a small source would leave a ripple.
    const int finest = alpha >= 1 ? coarsest_height : std::max(std::min(height, int(4 / alpha)), 2 * coarsest_height);
    ImageF sums(2 * coarsest_height, coarsest_height, glm::vec4(0));
    for (std::size_t i = 0;; ++i) {
        if (sums.height() <= finest) add_ring(pyramid[i], alpha, sums.height() == finest, sums);
        if (sums.height() == height) break;
        sums = upsample_equirect(sums);
    }
    for (glm::vec4& sum : sums.pixels()) sum /= sum.a;
    return sums;
}

// The OpenGL 4.5 specification, section 8.5.2.
std::uint32_t to_rgb9e5(glm::vec3 color) {
    const float largest = std::max({color.r, color.g, color.b, 0x1p-16F}) * (1 + 0x1p-9F);  // Room to round up.
    const std::uint32_t exponent = (std::bit_cast<std::uint32_t>(largest) >> 23) - 111;
    const glm::uvec3 mantissas(glm::ivec3(color * std::bit_cast<float>((151 - exponent) << 23) + 0.5F));
    return exponent << 27 | mantissas.b << 18 | mantissas.g << 9 | mantissas.r;
}

}  // namespace

std::vector<ImageF> prefilter_environment(ImageF radiance) {
    constexpr unsigned largest_height = 1024;
    const int top =
        int(std::clamp(std::bit_ceil(unsigned(radiance.height())), unsigned{smallest_level_height}, largest_height));
    std::vector<ImageF> pyramid;
    pyramid.push_back(radiance.size() == glm::ivec2(2 * top, top)
                          ? std::move(radiance)
                          : resample(radiance, {{0, 0}, radiance.size()}, {2 * top, top}));
    for (glm::vec4& texel : pyramid[0].pixels()) texel = {glm::max(glm::vec3(texel), 0.0F), 1};
    while (pyramid.back().height() > coarsest_height) pyramid.push_back(downsample_equirect(pyramid.back()));
    std::ranges::reverse(pyramid);

    std::vector<ImageF> levels(1);
    for (int height = top / 2; height >= 4; height /= 2)
        levels.push_back(convolve_ggx(pyramid, 4 / float(height), std::max(height, smallest_level_height)));
    levels[0] = std::move(pyramid.back());
    return levels;
}

EnvironmentAtlas pack_environment(const std::vector<ImageF>& levels) {
    int height = 0;
    for (const ImageF& level : levels) height += level.height() + 2;
    float brightest = 0x1p-60F;
    for (const glm::vec4& texel : levels[0].pixels()) brightest = std::max({brightest, texel.r, texel.g, texel.b});

    EnvironmentAtlas atlas{.texels = {levels[0].width() + 2, height, 0U},
                           .scale = std::exp2(std::ceil(std::log2(brightest)) - 15),
                           .base_level_height = levels[0].height(),
                           .levels = int(levels.size())};
    int row = 0;
    for (const ImageF& level : levels) {
        for (int y = -1; y <= level.height(); ++y, ++row)
            for (int x = -1; x <= level.width(); ++x)
                atlas.texels.at(x + 1, row) = to_rgb9e5(glm::vec3(wrapped_texel(level, x, y)) * (1 / atlas.scale));
    }
    return atlas;
}

}  // namespace tintype
