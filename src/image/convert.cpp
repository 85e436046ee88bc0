#include "image/convert.hpp"

#include "base/parallel.hpp"
#include "image/color.hpp"

#include <glm/common.hpp>

#include <vector>

namespace tintype {
namespace {

template <class Pixel>
ImageF unorm_to_linear(const Raster<Pixel>& image, Encoding encoding) {
    constexpr int max_level = std::numeric_limits<typename Pixel::value_type>::max();
    std::vector<float> linear(max_level + 1);
    for (int level = 0; level <= max_level; ++level)
        linear[level] =
            encoding == Encoding::srgb ? srgb_to_linear(float(level) / max_level) : float(level) / max_level;
    ImageF result(image.width(), image.height());
    std::ranges::transform(image.pixels(), result.data(), [&](Pixel pixel) {
        return glm::vec4(linear[pixel.r], linear[pixel.g], linear[pixel.b], float(pixel.a) / max_level);
    });
    return result;
}

// The source pixels, along one axis, that contribute to one pixel of the result.
struct FilterTaps {
    int first;
    std::vector<float> weights;
};

std::vector<FilterTaps> box_filter_taps(int source_size, double start, double length, int count) {
    const double step = length / count;
    const double half_width = std::max(step, 1.0) / 2;
    std::vector<FilterTaps> result;
    for (int i = 0; i < count; ++i) {
        const double centre = std::clamp(start + (i + 0.5) * step, 0.5, source_size - 0.5);
        const double low = std::max(centre - half_width, 0.0);
        const double high = std::min(centre + half_width, double(source_size));
        FilterTaps taps{int(low), {}};
        for (int pixel = taps.first; pixel < high; ++pixel)
            taps.weights.push_back(float((std::min(high, pixel + 1.0) - std::max(low, double(pixel))) / (high - low)));
        result.push_back(std::move(taps));
    }
    return result;
}

}  // namespace

ImageF to_linear(AnyImage image, Encoding encoding) {
    if (const auto* bytes = std::get_if<Image8>(&image)) return unorm_to_linear(*bytes, encoding);
    if (const auto* words = std::get_if<Image16>(&image)) return unorm_to_linear(*words, encoding);
    ImageF floats = std::get<ImageF>(std::move(image));
    constexpr float largest = 1e20F;       // Sums of many such values stay finite.
    constexpr float largest_half = 65504;  // An infinity is nearly always a half float that overflowed.
    for (float& value : std::span(&floats.data()->r, 4 * floats.count()))
        value = std::isnan(value)   ? 0
                : std::isinf(value) ? std::copysign(largest_half, value)
                                    : std::clamp(value, -largest, largest);
    return floats;
}

void encode_row(const glm::vec4* linear, glm::u8vec4* encoded, int count, Encoding encoding) {
    const SrgbTables& srgb = SrgbTables::get();
    for (int x = 0; x < count; ++x) {
        if (x > 0 && linear[x] == linear[x - 1]) {  // Backgrounds are mostly flat.
            encoded[x] = encoded[x - 1];
            continue;
        }
        const glm::vec4 color = linear[x].a == 1 ? linear[x] : unpremultiplied(linear[x]);
        const std::uint8_t alpha = to_unorm8(color.a);
        if (alpha == 0)
            encoded[x] = glm::u8vec4(0);
        else if (encoding == Encoding::srgb)
            encoded[x] = {srgb.encode(color.r), srgb.encode(color.g), srgb.encode(color.b), alpha};
        else
            encoded[x] = {to_unorm8(color.r), to_unorm8(color.g), to_unorm8(color.b), alpha};
    }
}

void encode_row_dithered(const glm::vec4* linear, glm::u8vec4* encoded, int count, Encoding encoding,
                         glm::ivec2 start) {
    for (int x = 0; x < count; ++x) {
        // Roberts's R2 sequence, in 32-bit fixed point. It spans just under one 8-bit step, so exact values are kept.
        const std::uint32_t phase = 3242174889U * std::uint32_t(start.x + x) + 2447445414U * std::uint32_t(start.y);
        const float noise = (float(phase) * 0x1p-32F - 0.5F) * 0.98F / 255;
        const glm::vec4 color = unpremultiplied(linear[x]);
        encoded[x].a = to_unorm8(color.a);
        for (int channel = 0; channel < 3; ++channel) {
            const float value = encoding == Encoding::srgb ? linear_to_srgb(color[channel]) : color[channel];
            encoded[x][channel] = encoded[x].a == 0 ? 0 : to_unorm8(value + noise);
        }
    }
}

ImageF resample(const ImageF& image, Window window, glm::ivec2 size) {
    const std::vector<FilterTaps> columns = box_filter_taps(image.width(), window.corner.x, window.size.x, size.x);
    const std::vector<FilterTaps> rows = box_filter_taps(image.height(), window.corner.y, window.size.y, size.y);
    ImageF result(size.x, size.y, glm::vec4(0));
    parallel_for(size.y, 32, [&](int begin, int end) {
        for (int y = begin; y < end; ++y) {
            for (std::size_t j = 0; j < rows[y].weights.size(); ++j) {
                const glm::vec4* source = image.row(rows[y].first + int(j));
                for (int x = 0; x < size.x; ++x) {
                    glm::vec4 sum(0);
                    for (std::size_t i = 0; i < columns[x].weights.size(); ++i)
                        sum += source[columns[x].first + i] * columns[x].weights[i];
                    result.at(x, y) += sum * rows[y].weights[j];
                }
            }
        }
    });
    return result;
}

glm::vec4 sample_bilinear(const ImageF& image, glm::vec2 position) {
    position = glm::clamp(position - 0.5F, glm::vec2(0), glm::vec2(image.size() - 1));
    const glm::ivec2 low(position), high = glm::min(low + 1, image.size() - 1);
    const glm::vec2 fraction = position - glm::vec2(low);
    return glm::mix(glm::mix(image.at(low.x, low.y), image.at(high.x, low.y), fraction.x),
                    glm::mix(image.at(low.x, high.y), image.at(high.x, high.y), fraction.x), fraction.y);
}

}  // namespace tintype
