#pragma once

#include "base/parallel.hpp"
#include "compare/evidence.hpp"

#include <optional>

// What the comparisons of layers and of frames share.
namespace tintype::comparing {

// Reads both files at once.
auto read_both(auto read_expected, auto read_actual) {
    std::optional<decltype(read_actual())> actual;
    const Future<void> reading([&] { actual.emplace(read_actual()); });
    auto expected = read_expected();
    reading.get();
    return std::pair(std::move(expected), std::move(*actual));
}

// Where `rect` lies in an image of `size` pixels that covers `extent` from `corner`. Rounds outward.
inline Rect scaled_rect(Rect rect, glm::dvec2 corner, glm::dvec2 extent, glm::ivec2 size) {
    if (rect.width <= 0 || rect.height <= 0) return {};
    const auto place = [&](glm::dvec2 point) {
        return glm::clamp((point - corner) * (glm::dvec2(size) / extent), glm::dvec2(0), glm::dvec2(size));
    };
    const glm::dvec2 start(rect.x, rect.y);
    const glm::ivec2 low = glm::floor(place(start));
    const glm::ivec2 high = glm::ceil(place(start + glm::dvec2(rect.width, rect.height)));
    return {low.x, low.y, high.x - low.x, high.y - low.y};
}

// The options for such an image, with the ignored pixels at their places in it.
inline CompareOptions scaled_options(CompareOptions options, glm::dvec2 corner, glm::dvec2 extent, glm::ivec2 size) {
    for (Rect& rect : options.ignore) rect = scaled_rect(rect, corner, extent, size);
    if (!options.mask || (corner == glm::dvec2(0) && extent == glm::dvec2(size))) return options;
    Raster<std::uint8_t> mask(size.x, size.y, 0);
    const Rect seen{int(corner.x), int(corner.y), int(extent.x), int(extent.y)};
    for_each_in(*options.mask, seen, [&](std::uint8_t is_masked, int x, int y) {
        if (is_masked != 0)
            for_each_in(mask, scaled_rect({x, y, 1, 1}, corner, extent, size),
                        [](std::uint8_t& pixel, int, int) { pixel = 1; });
    });
    options.mask = std::make_shared<const Raster<std::uint8_t>>(std::move(mask));
    return options;
}

}  // namespace tintype::comparing
