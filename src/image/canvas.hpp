#pragma once

#include "image/raster.hpp"

namespace tintype {

// What becomes of a frame's rectangle before the next frame is drawn. APNG numbers them so.
enum class Disposal { keep, clear, restore };

// Composites the frames of a GIF or an APNG, which may each cover only a part of the picture. As in browsers, it starts
// transparent, whatever background colour the file suggests.
template <class Pixel>
class AnimationCanvas {
public:
    explicit AnimationCanvas(glm::ivec2 size) : canvas_(size.x, size.y, Pixel(0)) {}

    // Returns the whole picture. `part` must lie inside it.
    Raster<Pixel> show(const Raster<Pixel>& part, glm::ivec2 corner, bool blends, Disposal disposal) {
        Raster<Pixel> shown = canvas_.clone();
        for (int y = 0; y < part.height(); ++y) {
            Pixel* row = &shown.at(corner.x, corner.y + y);
            for (int x = 0; x < part.width(); ++x) row[x] = blends ? over(part.at(x, y), row[x]) : part.at(x, y);
            Pixel* kept = &canvas_.at(corner.x, corner.y + y);
            if (disposal == Disposal::keep) std::copy_n(row, part.width(), kept);
            if (disposal == Disposal::clear) std::fill_n(kept, part.width(), Pixel(0));
        }
        return shown;
    }

private:
    // With straight alpha, on the encoded values.
    static Pixel over(Pixel top, Pixel bottom) {
        constexpr auto opaque = std::numeric_limits<typename Pixel::value_type>::max();
        if (top.a == 0) return bottom;
        if (top.a == opaque) return top;
        const double front = top.a, back = bottom.a * (1 - front / opaque);
        const glm::dvec3 color = (glm::dvec3(top) * front + glm::dvec3(bottom) * back) / (front + back);
        return Pixel(glm::dvec4(color, front + back) + 0.5);
    }

    Raster<Pixel> canvas_;
};

}  // namespace tintype
