#include "render/film/accumulator.hpp"

#include "base/profile.hpp"
#include "render/core/readback.hpp"

namespace tintype {
namespace {

int strip_rows(int width) {
    constexpr int cached_pixels = 1 << 15;
    return std::max(cached_pixels / width, 8);
}

}  // namespace

Accumulator::Accumulator(Rect region, int passes, Rendering& result)
    : region_(region), passes_(passes), result_(result), strip_(region.width, strip_rows(region.width)) {}

void Accumulator::add(gl::Device& device, const gl::Target& pass) {
    const ProfileScope phase("read back and average samples");
    const int count = 4 * region_.width;
    const bool is_first = added_++ == 0;
    if (is_first) sum_ = {region_.width, region_.height};
    for (int first = 0; first < sum_.height(); first += strip_.height()) {
        const int rows = std::min(strip_.height(), sum_.height() - first);
        device.read(pass, first, rows, strip_.data());
        for (int i = 0; i < rows; ++i) {
            const int y = sum_.height() - 1 - (first + i);
            make_finite({strip_.row(i), std::size_t(strip_.width())}, {region_.x, region_.y + y}, result_);
            const float* values = &strip_.row(i)->r;
            float* sums = &sum_.row(y)->r;
            if (is_first)
                std::copy_n(values, count, sums);
            else
                for (int k = 0; k < count; ++k) sums[k] += values[k];
            if (added_ == passes_)
                for (glm::vec4& sum : std::span(sum_.row(y), sum_.width())) sum = clamp_color(sum / float(passes_));
        }
    }
}

}  // namespace tintype
