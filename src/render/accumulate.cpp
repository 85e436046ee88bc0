#include "render/accumulate.hpp"

#include <bit>

namespace tintype {
namespace {

constexpr float brightest_sample = 1e30F;  // The sum of 4096 such is still finite.

// Without branches, so that it is vectorised.
bool holds_extreme(const float* values, int count) {
    std::int32_t largest = 0;
    for (int i = 0; i < count; ++i) largest = std::max(largest, std::bit_cast<std::int32_t>(values[i]) & 0x7FFFFFFF);
    return largest > std::bit_cast<std::int32_t>(brightest_sample);
}

int strip_rows(int width) {
    constexpr int cached_pixels = 1 << 15;
    return std::max(cached_pixels / width, 8);
}

}  // namespace

Accumulator::Accumulator(Rect region, int samples, Rendering& findings)
    : region_(region), samples_(samples), findings_(findings), sum_(region.width, region.height),
      strip_(region.width, strip_rows(region.width)) {}

void Accumulator::make_finite(std::span<glm::vec4> row, int y) {
    for (glm::vec4& pixel : row) {
        const glm::ivec2 place(region_.x + int(&pixel - row.data()), region_.y + y);
        if (glm::any(glm::isnan(pixel)) || glm::any(glm::isinf(pixel))) {
            glm::ivec2& first = findings_.first_non_finite;
            if (findings_.non_finite_samples++ == 0 || std::pair(place.y, place.x) < std::pair(first.y, first.x))
                first = place;
        }
        pixel =
            glm::clamp(glm::mix(pixel, glm::vec4(0, 0, 0, 1), glm::isnan(pixel)), -brightest_sample, brightest_sample);
        pixel.a = std::clamp(pixel.a, 0.0F, 1.0F);
    }
}

void Accumulator::add(gl::Device& device, const gl::Target& sample) {
    const int count = 4 * sum_.width();
    const bool is_first = added_++ == 0;
    const glm::vec4 most(glm::vec3(brightest_sample), 1);
    for (int first = 0; first < sum_.height(); first += strip_.height()) {
        const int rows = std::min(strip_.height(), sum_.height() - first);
        device.read(sample, first, rows, strip_.data());
        for (int i = 0; i < rows; ++i) {
            const int y = sum_.height() - 1 - (first + i);
            const float* values = &strip_.row(i)->r;
            float* sums = &sum_.row(y)->r;
            if (holds_extreme(values, count)) make_finite({strip_.row(i), std::size_t(sum_.width())}, y);
            if (is_first)
                std::copy_n(values, count, sums);
            else
                for (int k = 0; k < count; ++k) sums[k] += values[k];
            // Single samples of shadows from the environment may overshoot either way.
            if (added_ == samples_)
                for (glm::vec4& sum : std::span(sum_.row(y), sum_.width()))
                    sum = glm::clamp(sum / float(samples_), glm::vec4(0), most);
        }
    }
}

}  // namespace tintype
