#pragma once

#include "image/raster.hpp"

#include <vector>

namespace tintype {

struct Tile {
    Rect kept;
    Rect drawn;  // With a margin for the effects and wide lines that cross the border.
};

// Gives one tile if the image is small enough. `side` is the largest size of `kept`, or 0 for the default.
std::vector<Tile> split_into_tiles(glm::ivec2 size, int margin, int side);

template <class Pixel>
void copy_kept(const Raster<Pixel>& drawn, const Tile& tile, Raster<Pixel>& whole, glm::ivec2 corner) {
    for (int y = tile.kept.y; y < tile.kept.y + tile.kept.height; ++y)
        std::copy_n(&drawn.at(tile.kept.x - tile.drawn.x, y - tile.drawn.y), tile.kept.width,
                    &whole.at(corner.x + tile.kept.x, corner.y + y));
}

}  // namespace tintype
