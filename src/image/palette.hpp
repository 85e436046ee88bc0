#pragma once

#include "image/raster.hpp"

#include <vector>

namespace tintype {

// Up to 255 colours that stand for those of some images.
class Palette {
public:
    // Counts pixels of alpha 255 only.
    void count(const Image8& image);
    // Chooses the colours from those counted. The first image's corner, which is its background, is kept exactly.
    void choose();

    const std::vector<glm::u8vec3>& colors() const { return colors_; }

    // With ordered dithering, which does not crawl in an animation.
    std::uint8_t index_of(glm::u8vec3 color, glm::ivec2 position);

private:
    struct Bin {
        glm::dvec3 sum{0};
        double count = 0;
    };

    std::uint8_t nearest(glm::ivec3 color);

    std::vector<Bin> bins_ = std::vector<Bin>(1 << 18);  // By 6 bits of each channel.
    std::vector<glm::u8vec3> colors_;
    std::vector<std::int16_t> nearest_;  // By 7 bits of each channel, or -1 until it is needed.
};

}  // namespace tintype
