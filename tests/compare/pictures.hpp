#pragma once

#include "compare/compare.hpp"

#include <glm/geometric.hpp>

#include <cmath>

// Small synthetic renders for the tests of comparison.
namespace tintype::pictures {

constexpr glm::u8vec4 grey{120, 120, 120, 255};
constexpr glm::u8vec4 red{200, 40, 40, 255};

template <class Shade>
auto draw(int width, int height, Shade shade) {
    Raster<decltype(shade(0, 0))> image(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) image.at(x, y) = shade(x, y);
    }
    return image;
}

inline bool contains(Rect area, int x, int y) {
    return x >= area.x && y >= area.y && x - area.x < area.width && y - area.y < area.height;
}

template <class Pixel>
Raster<Pixel> with_rect(const Raster<Pixel>& image, Rect area, Pixel color) {
    return draw(image.width(), image.height(),
                [&](int x, int y) { return contains(area, x, y) ? color : image.at(x, y); });
}

inline glm::u8vec4 opaque(int level) {
    return {level, level, level, 255};
}

inline Image8 flat(int level, int width = 64, int height = 48) {
    return {width, height, opaque(level)};
}

inline Image8 offset_by(const Image8& image, glm::ivec4 levels) {
    return draw(image.width(), image.height(),
                [&](int x, int y) { return glm::u8vec4(glm::clamp(glm::ivec4(image.at(x, y)) + levels, 0, 255)); });
}

// From 0 to 255, and the same on every platform.
inline int noise(int x, int y, int seed = 0) {
    std::uint32_t bits =
        std::uint32_t(x) * 0x9E3779B1U ^ std::uint32_t(y) * 0x85EBCA77U ^ std::uint32_t(seed) * 0xC2B2AE3DU;
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6DU;
    return int(((bits ^ (bits >> 12)) * 0x297A2D39U) >> 24);
}

// Bright discs on a dark ground, with `samples` x `samples` in each pixel.
inline Image8 discs(glm::dvec2 shift = {}, int samples = 1, glm::ivec2 size = {192, 128}) {
    constexpr double spacing = 47.3;
    return draw(size.x, size.y, [&](int x, int y) {
        int covered = 0;
        for (int row = 0; row < samples; ++row) {
            for (int column = 0; column < samples; ++column) {
                const glm::dvec2 place = glm::dvec2(x, y) + (glm::dvec2(column, row) + 0.5) / double(samples) - shift;
                covered += glm::length(glm::fract(place / spacing) - 0.5) < 0.37 ? 1 : 0;
            }
        }
        return opaque(50 + 160 * covered / (samples * samples));
    });
}

inline bool trips(const Comparison& comparison, Rule rule) {
    return std::ranges::find(comparison.tripped, rule) != comparison.tripped.end();
}

inline bool trips_only(const Comparison& comparison, Rule rule) {
    return comparison.tripped == std::vector{rule};
}

}  // namespace tintype::pictures
