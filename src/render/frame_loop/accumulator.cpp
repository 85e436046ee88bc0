#include "render/frame_loop/accumulator.hpp"

#include "base/profile.hpp"
#include "render/core/readback.hpp"

namespace tintype {
namespace {

int strip_rows(int width) {
    constexpr int cached_pixels = 1 << 15;
    return std::max(cached_pixels / width, 8);
}

}  // namespace

Accumulator::Accumulator(Rect region, int samples, Rendering& result, Convert convert)
    : region_(region), samples_(samples), convert_(std::move(convert)), result_(result),
      strip_(region.width, strip_rows(region.width)) {}

void Accumulator::add(gl::Device& device, const gl::Target& sample) {
    const ProfileScope phase("read back and average samples");
    const int count = 4 * region_.width;
    const bool is_first = added_++ == 0;
    if (is_first) sum_ = {region_.width, region_.height};
    for (int first = 0; first < sum_.height(); first += strip_.height()) {
        const int rows = std::min(strip_.height(), sum_.height() - first);
        device.read(sample, first, rows, strip_.data());
        for (int i = 0; i < rows; ++i) {
            const int y = sum_.height() - 1 - (first + i);
            make_finite({strip_.row(i), std::size_t(strip_.width())}, {region_.x, region_.y + y}, result_);
            float* values = &strip_.row(i)->r;
            float* sums = &sum_.row(y)->r;
            if (convert_) std::transform(strip_.row(i), strip_.row(i) + strip_.width(), strip_.row(i), convert_);
            if (is_first)
                std::copy_n(values, count, sums);
            else
                for (int k = 0; k < count; ++k) sums[k] += values[k];
            if (added_ < samples_) continue;
            const std::span means(sum_.row(y), sum_.width());
            for (glm::vec4& mean : means) mean /= float(samples_);
            if (!convert_) std::ranges::transform(means, means.begin(), clamp_color);
        }
    }
}

}  // namespace tintype
