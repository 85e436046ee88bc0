// Two moves of a fine pattern that the count of whole-pixel moves in edge_rules.cpp cannot see. A driver shifts an
// image by 1/16 pixel at most, which changes a small share of the pixels of a pattern.
#include "compare/rules.hpp"

namespace tintype::comparing {
namespace {

constexpr double replaced_error = 24;  // In levels.

constexpr int least_slope = 2 * level;                        // For each pixel, in the blurred image.
constexpr int pattern_side = 64;                              // Of the square in which edges are counted, in pixels.
constexpr int least_edges = pattern_side * pattern_side / 5;  // More than two straight edges have.
constexpr double shifted_share = 0.5;                         // Of the edges in the square.

// A checkerboard of single pixels that moves by one keeps every colour and every local mean, but no pixel.
void gather_replaced(const Tile& tile, Raster<Cell>& cells, const Settings& settings) {
    const Lanes limit = levels(replaced_error * settings.tolerance);
    if (tile.largest_error <= limit[0]) return;
    for_cells(tile, cells, [&](Cell& cell, int corner) {
        const auto is_kept = [&](int i) { return (tile.error[i] <= limit) | (tile.contrast[i] <= limit); };
        cell.replaced = !any(is_kept(corner)) && !any_in_cell(corner, is_kept);
    });
}

void judge_replaced(Raster<Cell>& cells) {
    for_each_in(cells, bounds_of(cells), [&](const Cell& first, int x, int y) {
        if (!first.replaced) return;
        int replaced = 0;
        for_each_in(cells, {x, y, 2, 2}, [&](const Cell& cell, int, int) { replaced += cell.replaced ? 1 : 0; });
        if (replaced < 4) return;
        for_each_in(cells, {x, y, 2, 2}, [](Cell& cell, int, int) { cell.failing_moved = mark::noticeable; });
    });
}

// With the weights 1, 2, 1, in an order that cannot overflow.
Lanes weighted_mean(Lanes before, Lanes centre, Lanes after) {
    return (((before + after) >> 1) + centre) >> 1;
}

// With the binomial weights 1, 4, 6, 4, 1 along both axes. The result holds up to 1 pixel beyond the tile.
void blur(Plane& plane, Plane& spare) {
    const auto pass = [](const Plane& from, Plane& to, int step, int margin) {
        for_lanes(margin, [&](int i) { to.set(i, weighted_mean(from[i - step], from[i], from[i + step])); });
    };
    pass(plane, spare, Plane::down, 2);
    pass(spare, plane, Plane::down, 1);
    pass(plane, spare, 1, 1);
    pass(spare, plane, 1, 1);
}

void find_blurred_luma(const std::array<Plane, 4>& image, Plane& luma, Plane& spare) {
    for_lanes(3, [&](int i) { luma.set(i, weighted_mean(image[0][i], image[1][i], image[2][i])); });
    blur(luma, spare);
}

// Too few pixels differ for any square that overlaps the tile to gain much from it.
bool has_few_changes(const Tile& tile) {
    Lanes changed{};
    for_lanes(0, [&](int i) { changed -= tile.error[i] > all(2 * least_slope); });
    return sum(changed) < Plane::width * Plane::height / 32;
}

// Whether an edge in the cell flipped by a whole pixel, which parallel edges may all do at once on another driver.
bool has_flipped_edge(const Tile& tile, int corner) {
    const auto is_flipped = [&](int i) {
        return (tile.error[i] > all(2 * least_slope)) & (tile.error[i] > tile.contrast[i] - (tile.contrast[i] >> 3));
    };
    return -sum_over_cell(corner, is_flipped) >= Cell::side;
}

// In a smooth image, an edge that moves by d pixels changes by d times its slope (Lucas and Kanade, "An Iterative Image
// Registration Technique with an Application to Stereo Vision", 1981). Counts the moves of over a quarter of a pixel.
void gather_subpixel_motion(Tile& tile, Raster<Cell>& cells) {
    if (tile.largest_error <= 2 * least_slope || has_few_changes(tile)) return;
    Plane& expected = tile.scratch[0];
    Plane& actual = tile.scratch[1];
    Plane& coverage = tile.scratch[2];  // Is `full` where no ignored pixel, or none outside the image, is blurred in.
    constexpr int full = 256;
    find_blurred_luma(tile.expected, expected, tile.scratch[3]);
    find_blurred_luma(tile.actual, actual, tile.scratch[3]);
    if (!tile.whole) {
        for_lanes(3, [&](int i) { coverage.set(i, tile.counted[i] & all(full)); });
        blur(coverage, tile.scratch[3]);
    }

    const auto slope_at = [&](int i, int step) {
        return ((expected[i + step] + actual[i + step]) >> 2) - ((expected[i - step] + actual[i - step]) >> 2);
    };
    for_cells(tile, cells, [&](Cell& cell, int corner) {
        std::array<Lanes, 2> edges{}, rising{}, falling{};
        for (int i = corner; i < corner + Cell::side * Plane::down; i += Plane::down) {
            const std::array slopes{slope_at(i, 1), slope_at(i, Plane::down)};
            const Lanes usable =
                tile.whole ? all(-1) : range_3x3(i, [&](int j) { return coverage[j]; }).low == all(full);
            const Lanes change = actual[i] - expected[i];
            for (int axis = 0; axis < 2; ++axis) {
                const Lanes slope = abs(slopes[axis]);
                const Lanes is_edge = usable & (slope > all(least_slope)) & (slope > abs(slopes[1 - axis]));
                const Lanes has_moved = is_edge & (abs(change) > (slope >> 2) + all(level / 2));
                const Lanes sign = has_moved & ((change < 0) - (change > 0));
                edges[axis] -= is_edge;
                rising[axis] += sign & (slopes[axis] > 0);
                falling[axis] -= sign & (slopes[axis] < 0);
            }
        }
        if (has_flipped_edge(tile, corner)) rising = falling = {};
        for (int axis = 0; axis < 2; ++axis) {
            cell.subpixel_motion[axis] = {std::uint8_t(sum(edges[axis])), std::int8_t(sum(rising[axis])),
                                          std::int8_t(sum(falling[axis]))};
        }
    });
}

void judge_subpixel_motion(Raster<Cell>& cells, const Settings& settings) {
    constexpr int side = pattern_side / Cell::side;
    for (int axis = 0; axis < 2; ++axis) {
        for_each_in(cells, bounds_of(cells), [&](const Cell& centre, int x, int y) {
            const SubpixelMotion& here = centre.subpixel_motion[axis];
            if (here.rising * here.falling <= 0) return;
            const Rect square{x - side / 2, y - side / 2, side, side};
            int edges = 0, rising = 0, falling = 0;
            for_each_in(cells, square, [&](const Cell& cell, int, int) {
                edges += cell.subpixel_motion[axis].edges;
                rising += cell.subpixel_motion[axis].rising;
                falling += cell.subpixel_motion[axis].falling;
            });
            // Both sides of a feature must move the same way. Otherwise it changed in brightness or in width.
            const int moved = 2 * std::max(std::min(rising, falling), -std::max(rising, falling));
            if (moved <= settings.tolerance * shifted_share * std::max(edges, least_edges)) return;
            for_each_in(cells, square, [](Cell& cell, int, int) { cell.failing_moved = mark::noticeable; });
        });
    }
}

}  // namespace

void gather_patterns(Tile& tile, Raster<Cell>& cells, const Settings& settings) {
    gather_replaced(tile, cells, settings);
    if (settings.content == Content::color) gather_subpixel_motion(tile, cells);
}

void judge_patterns(Raster<Cell>& cells, const Settings& settings) {
    judge_replaced(cells);
    judge_subpixel_motion(cells, settings);
}

}  // namespace tintype::comparing
