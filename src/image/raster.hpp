#pragma once

#include <glm/gtc/type_precision.hpp>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <span>
#include <variant>

namespace tintype {

// In pixels; (0, 0) is the top left.
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    bool operator==(const Rect&) const = default;
};

// A grid of pixels, top row first. It is moved, not copied: images are large.
template <class PixelType>
class Raster {
public:
    using Pixel = PixelType;

    Raster() = default;

    // The pixels start undefined.
    Raster(int width, int height)
        : Raster(
              static_cast<Pixel*>(std::malloc(std::max<std::size_t>(1, std::size_t(width) * height * sizeof(Pixel)))),
              width, height) {
        if (!pixels_) throw std::bad_alloc();
    }

    Raster(int width, int height, Pixel fill) : Raster(width, height) { std::fill_n(data(), count(), fill); }

    // Takes over memory from malloc().
    static Raster adopt(Pixel* pixels, int width, int height) { return Raster(pixels, width, height); }

    Raster clone() const {
        Raster copy(width_, height_);
        std::copy_n(data(), count(), copy.data());
        return copy;
    }

    int width() const { return width_; }
    int height() const { return height_; }
    glm::ivec2 size() const { return {width_, height_}; }
    std::size_t count() const { return std::size_t(width_) * height_; }

    Pixel* data() { return pixels_.get(); }
    const Pixel* data() const { return pixels_.get(); }
    std::span<Pixel> pixels() { return {data(), count()}; }
    std::span<const Pixel> pixels() const { return {data(), count()}; }
    Pixel* row(int y) { return data() + std::size_t(y) * width_; }
    const Pixel* row(int y) const { return data() + std::size_t(y) * width_; }
    Pixel& at(int x, int y) { return row(y)[x]; }
    const Pixel& at(int x, int y) const { return row(y)[x]; }

    void flip_rows() {
        for (int y = 0; y < height_ / 2; ++y) std::swap_ranges(row(y), row(y) + width_, row(height_ - 1 - y));
    }

private:
    struct Free {
        void operator()(Pixel* pixels) const { std::free(pixels); }
    };

    Raster(Pixel* pixels, int width, int height) : width_(width), height_(height), pixels_(pixels) {}

    int width_ = 0;
    int height_ = 0;
    std::unique_ptr<Pixel, Free> pixels_;
};

using Image8 = Raster<glm::u8vec4>;
using Image16 = Raster<glm::u16vec4>;
using ImageF = Raster<glm::vec4>;

// RGBA with straight alpha, as a file holds it: integers are encoded (usually sRGB), floats are linear.
using AnyImage = std::variant<Image8, Image16, ImageF>;

inline glm::ivec2 size_of(const AnyImage& image) {
    return std::visit([](const auto& raster) { return raster.size(); }, image);
}

}  // namespace tintype
