#include "render/accumulate.hpp"

#include <bit>
#include <numeric>

namespace tintype {
namespace {

constexpr float brightest_sample = 1e30F;  // The sum of 4096 such is still finite.

// Without branches, so that it is vectorised.
bool holds_extreme(const float* values, int count) {
    std::int32_t largest = 0;
    for (int i = 0; i < count; ++i) largest = std::max(largest, std::bit_cast<std::int32_t>(values[i]) & 0x7FFFFFFF);
    return largest > std::bit_cast<std::int32_t>(brightest_sample);
}

// Sums each square of `grid` by `grid` pixels, in place: the sums fill the start of the first row.
void sum_squares(glm::vec4* rows, int sums, int grid) {
    const int width = sums * grid;
    for (int y = 1; y < grid; ++y)
        std::transform(rows, rows + width, rows + std::ptrdiff_t{y} * width, rows, std::plus());
    for (int x = 0; x < sums; ++x)
        rows[x] = std::accumulate(rows + std::ptrdiff_t{x} * grid, rows + std::ptrdiff_t{x + 1} * grid, glm::vec4(0));
}

int strip_rows(int width) {
    constexpr int cached_pixels = 1 << 15;
    return std::max(cached_pixels / width, 8);
}

}  // namespace

Accumulator::Accumulator(Rect region, int passes, int grid, Rendering& findings)
    : region_(region), passes_(passes), grid_(grid), findings_(findings), sum_(region.width, region.height),
      strip_(region.width * grid, strip_rows(region.width * grid * grid) * grid) {}

void Accumulator::make_finite(std::span<glm::vec4> row, int y) {
    for (glm::vec4& pixel : row) {
        const glm::ivec2 position(region_.x + int(&pixel - row.data()) / grid_, region_.y + y);
        if (glm::any(glm::isnan(pixel)) || glm::any(glm::isinf(pixel))) {
            glm::ivec2& first = findings_.first_non_finite;
            if (findings_.non_finite_samples++ == 0 || std::pair(position.y, position.x) < std::pair(first.y, first.x))
                first = position;
        }
        pixel =
            glm::clamp(glm::mix(pixel, glm::vec4(0, 0, 0, 1), glm::isnan(pixel)), -brightest_sample, brightest_sample);
        pixel.a = std::clamp(pixel.a, 0.0F, 1.0F);
    }
}

void Accumulator::add(gl::Device& device, const gl::Target& pass) {
    const int count = 4 * sum_.width();
    const bool is_first = added_++ == 0;
    const glm::vec4 most(glm::vec3(brightest_sample), 1);
    for (int first = 0; first < sum_.height(); first += strip_.height() / grid_) {
        const int rows = std::min(strip_.height() / grid_, sum_.height() - first);
        device.read(pass, first * grid_, rows * grid_, strip_.data());
        for (int i = 0; i < rows; ++i) {
            const int y = sum_.height() - 1 - (first + i);
            for (int row = i * grid_; row < (i + 1) * grid_; ++row)
                if (holds_extreme(&strip_.row(row)->r, count * grid_))
                    make_finite({strip_.row(row), std::size_t(strip_.width())}, y);
            if (grid_ > 1) sum_squares(strip_.row(i * grid_), sum_.width(), grid_);
            const float* values = &strip_.row(i * grid_)->r;
            float* sums = &sum_.row(y)->r;
            if (is_first)
                std::copy_n(values, count, sums);
            else
                for (int k = 0; k < count; ++k) sums[k] += values[k];
            // Single samples of shadows from the environment may overshoot either way.
            if (added_ == passes_)
                for (glm::vec4& sum : std::span(sum_.row(y), sum_.width()))
                    sum = glm::clamp(sum / float(passes_ * grid_ * grid_), glm::vec4(0), most);
        }
    }
}

}  // namespace tintype
