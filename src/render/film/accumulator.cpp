#include "render/film/accumulator.hpp"

#include "render/core/readback.hpp"

#include <numeric>

namespace tintype {
namespace {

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

Accumulator::Accumulator(Rect region, int passes, int grid, Rendering& result)
    : region_(region), passes_(passes), grid_(grid), result_(result), sum_(region.width, region.height),
      strip_(region.width * grid, strip_rows(region.width * grid * grid) * grid) {}

void Accumulator::add(gl::Device& device, const gl::Target& pass) {
    const int count = 4 * sum_.width();
    const bool is_first = added_++ == 0;
    for (int first = 0; first < sum_.height(); first += strip_.height() / grid_) {
        const int rows = std::min(strip_.height() / grid_, sum_.height() - first);
        device.read(pass, first * grid_, rows * grid_, strip_.data());
        for (int i = 0; i < rows; ++i) {
            const int y = sum_.height() - 1 - (first + i);
            for (int row = i * grid_; row < (i + 1) * grid_; ++row)
                make_finite({strip_.row(row), std::size_t(strip_.width())}, {region_.x, region_.y + y}, grid_, result_);
            if (grid_ > 1) sum_squares(strip_.row(i * grid_), sum_.width(), grid_);
            const float* values = &strip_.row(i * grid_)->r;
            float* sums = &sum_.row(y)->r;
            if (is_first)
                std::copy_n(values, count, sums);
            else
                for (int k = 0; k < count; ++k) sums[k] += values[k];
            // Single samples of the sky's shadows can be negative or too bright, so only the mean is clamped.
            if (added_ == passes_)
                for (glm::vec4& sum : std::span(sum_.row(y), sum_.width()))
                    sum = clamp_color(sum / float(passes_ * grid_ * grid_));
        }
    }
}

}  // namespace tintype
