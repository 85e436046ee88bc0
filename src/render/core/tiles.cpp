#include "render/core/tiles.hpp"

#include "base/limits.hpp"

#include <glm/common.hpp>

namespace tintype {

std::vector<Tile> split_into_tiles(glm::ivec2 size, int margin, int side) {
    const Rect whole{0, 0, size.x, size.y};
    if (size.x == 0 || size.y == 0) return {};
    if (side == 0 && std::max(size.x, size.y) <= limits::untiled_side &&
        std::int64_t{size.x} * size.y <= limits::untiled_pixels)
        return {{whole, whole}};
    if (side == 0) side = 2048;

    // Tiles start at even pixels from the bottom left, so that each pixel stays in the same 2x2 quad, and its
    // derivatives are those of the untiled image.
    side += side % 2;
    margin += margin % 2;
    if (margin > 64) margin += -margin & 255;  // Wide blurs work on halved images, whose texels must line up too.
    const auto rectangle = [&](glm::ivec2 low, glm::ivec2 high) {
        low = glm::max(low, 0);
        high = glm::min(high, size);
        return Rect{low.x, size.y - high.y, high.x - low.x, high.y - low.y};
    };
    std::vector<Tile> tiles;
    for (glm::ivec2 low(0); low.y < size.y; low.y += side)
        for (low.x = 0; low.x < size.x; low.x += side)
            tiles.push_back({rectangle(low, low + side), rectangle(low - margin, low + side + margin)});
    return tiles;
}

}  // namespace tintype
