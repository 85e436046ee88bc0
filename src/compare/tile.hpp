#pragma once

#include "compare/evidence.hpp"
#include "compare/figures.hpp"
#include "compare/plane.hpp"

namespace tintype::comparing {

struct Inputs {
    const AnyImage& expected;
    const AnyImage& actual;
    const CompareOptions& options;
};

// The same tile of both images.
struct Tile {
    Rect area;          // In the image; smaller than a plane at its right and bottom.
    int channels = 4;   // 3 when alpha is the same everywhere.
    bool whole = true;  // Every pixel counts, also in the halo.
    std::array<Plane, 4> expected;
    std::array<Plane, 4> actual;
    Plane counted;  // A mask: on the image and not ignored. Elsewhere both images are 0.
    Plane error;    // The largest difference of any channel.
    Plane marks;
    int largest_error = 0;  // The halo included.

    // Set by measure_neighbourhoods().
    Plane contrast;  // The range of the 3x3 pixels around, in the image where that is smaller.
    Plane excess;    // How far a pixel lies outside that range in the other image.

    std::array<Plane, 5> scratch;

    void add_marks(int index, Lanes mask, std::uint8_t mark) { marks.set(index, marks[index] | (mask & all(mark))); }
};

// How many pixels of the image are not ignored.
std::int64_t count_judged_pixels(glm::ivec2 size, const CompareOptions& options);

// Whether `area` and its halo hold the same bytes in both images.
bool has_equal_bytes(const Inputs& inputs, Rect area);

// Fills `tile` and adds its errors to `sums`. Marks the pixels that are not finite on one side, and marks as failed
// those that differ by `pixel_limit` levels or more.
void load_tile(const Inputs& inputs, Rect area, float pixel_limit, Tile& tile, ErrorSums& sums);

void store_marks(const Tile& tile, Evidence& evidence);

// Calls body(cell, index of its top left pixel) for each cell of the tile.
template <class Body>
void for_cells(const Tile& tile, Raster<Cell>& cells, Body body) {
    for (int y = 0; y < tile.area.height; y += Cell::side) {
        Cell* cell = &cells.at(tile.area.x / Cell::side, (tile.area.y + y) / Cell::side);
        for (int x = 0; x < tile.area.width; x += Cell::side) body(*cell++, Plane::index(x, y));
    }
}

// The sum of read(index) over a cell. A column's sum must fit a lane.
template <class Read>
int sum_over_cell(int corner, Read read) {
    static_assert(Cell::side == lane_count);
    Lanes columns{};
    for (int y = 0; y < Cell::side; ++y) columns += read(corner + y * Plane::down);
    return sum(columns);
}

template <class Read>
bool any_in_cell(int corner, Read read) {
    Lanes columns{};
    for (int y = 0; y < Cell::side; ++y) columns |= read(corner + y * Plane::down);
    return any(columns);
}

// A number of levels in the unit of planes.
inline Lanes levels(double count) {
    return all(int(std::min(count * level, 32767.0)));
}

}  // namespace tintype::comparing
