#pragma once

#include <glm/vec2.hpp>

#include <cstdlib>
#include <memory>

namespace tintype::trace {

// An image with each channel in rows of its own, for vector instructions. It starts at 0, and so do the margins that
// lie before and after each row.
class Planes {
public:
    static constexpr int margin = 24;

    Planes() = default;
    Planes(glm::ivec2 size, int channels)
        : size_(size), channels_(channels), stride_((size.x + margin + 7) / 8 * 8),
          values_(static_cast<float*>(std::calloc(std::size_t(stride_) * channels * size.y + margin, sizeof(float)))) {
        if (!values_) throw std::bad_alloc();
    }

    glm::ivec2 size() const { return size_; }
    int channels() const { return channels_; }
    int stride() const { return stride_; }  // From one channel to the next.
    float* at(int x, int y) const { return values_.get() + margin + std::ptrdiff_t{stride_} * channels_ * y + x; }

private:
    struct Free {
        void operator()(float* values) const { std::free(values); }
    };

    glm::ivec2 size_{0};
    int channels_ = 0;
    int stride_ = 0;
    std::unique_ptr<float, Free> values_;
};

}  // namespace tintype::trace
