// Noise is strong only at edges, and elsewhere averages to almost nothing. So each pixel's difference is capped, to
// keep a few edge pixels from speaking for an area, and then averaged with its sign over square windows.
#include "compare/rules.hpp"

namespace tintype::comparing {
namespace {

constexpr int cap = 4 * level;

struct Window {
    int side;      // In pixels.
    double limit;  // For the mean, in levels.
};

// For what is left of a difference after rounding and half of the local contrast, which a shift could explain.
constexpr Window tiny_window{4, 1.9};
constexpr Window small_window{8, 0.8};
constexpr Window large_window{16, 0.55};

Window widened(Window window, const Scope& scope) {
    return {window.side, window.limit * scope.chance()};
}

// For the difference as it is: a busy texture has contrast everywhere, but can still be tinted. Filtering in 8 bits
// biases the darkest parts of a texture, and those grow with the image, so this window does too.
Window tint_window(const Scope& scope) {
    const auto growth = int(std::lround(std::sqrt(double(scope.judged_pixels)) / 512));
    return {32 * std::max(1, growth), 2.2};
}

// Signed sums can grow when a wider allowance takes away what cancelled. So a tolerance above 1 acts only on the
// unsigned sum, one below 1 only on the limit, and both sums must pass the limit: then more tolerance never fails more.
int limit_of_sum(Window window, const Scope& scope) {
    const int area = std::min(window.side, scope.size.x) * std::min(window.side, scope.size.y);
    const auto pixels = double(std::min<std::int64_t>(area, scope.judged_pixels));
    return int(window.limit * level * pixels * std::min(scope.tolerance, 1.0));
}

void divide_errors(const Tile& tile, double tolerance, Plane& divided) {
    const auto factor = float(1 / tolerance);
    for (int y = 0; y < Plane::height + Plane::apron; ++y) {
        for (int x = 0; x < Plane::width + Plane::apron; ++x) {
            divided.row(y)[x] = std::int16_t(float(tile.error.row(y)[x]) * factor);
        }
    }
}

// The sums over the windows whose top left pixels are at `index`.
Lanes sum_window(const Plane& plane, int index, int side) {
    Lanes total{};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) total += plane[index + y * Plane::down + x];
    }
    return total;
}

// Tries the windows that start in a cell, half a window apart.
bool has_spot(const Tile& tile, const Plane& gross, int corner, int side, int limit) {
    const Lanes starts = Lanes{0, 1, 2, 3, 4, 5, 6, 7} % all(side / 2) == 0;
    for (int i = corner; i < corner + Cell::side * Plane::down; i += side / 2 * Plane::down) {
        const Lanes candidates = starts & (sum_window(gross, i, side) > all(limit));
        for (int c = 0; c < tile.channels && any(candidates); ++c) {
            if (any(candidates & (abs(sum_window(tile.scratch[c], i, side)) > all(limit)))) return true;
        }
    }
    return false;
}

void judge_windows(Raster<Cell>& cells, ShadeSum Cell::*sums, Window window, std::uint8_t blame, const Scope& scope) {
    const int limit = limit_of_sum(window, scope);
    const int side = window.side / Cell::side;
    const int stride = std::max(1, side / 4);
    for (int y = 0; y < cells.height(); y += stride) {
        for (int x = 0; x < cells.width(); x += stride) {
            const Rect area{x, y, side, side};
            int gross = 0;
            for_each_in(cells, area, [&](const Cell& cell, int, int) { gross += (cell.*sums).gross; });
            if (gross <= limit) continue;

            std::array<int, 4> net{};
            for_each_in(cells, area, [&](const Cell& cell, int, int) {
                for (int c = 0; c < 4; ++c) net[c] += (cell.*sums).net[c];
            });
            if (std::ranges::none_of(net, [&](int total) { return std::abs(total) > limit; })) continue;
            for_each_in(cells, area, [&](Cell& cell, int, int) { cell.blame_shade |= blame; });
        }
    }
}

}  // namespace

void gather_shade(Tile& tile, Raster<Cell>& cells, const Scope& scope) {
    Plane& gross = tile.scratch[4];
    if (scope.tolerance > 1) divide_errors(tile, scope.tolerance, gross);
    const Plane& errors = scope.tolerance > 1 ? gross : tile.error;
    const auto difference = [&](int c, int i) { return tile.actual[c][i] - tile.expected[c][i]; };

    for_cells(tile, cells, [&](Cell& cell, int corner) {
        cell.tint.gross = std::int16_t(sum_over_cell(corner, [&](int i) { return min(errors[i], all(cap)); }));
        for (int c = 0; c < tile.channels; ++c) {
            const auto capped = [&](int i) { return clamp(difference(c, i), -cap, cap); };
            cell.tint.net[c] = std::int16_t(sum_over_cell(corner, capped));
        }
    });

    const Lanes unnoticed = levels(double{rounding} / level * std::min(scope.tolerance, 1.0));
    for_lanes(Plane::apron - 1, [&](int i) {
        const Lanes allowance = all(rounding) + (tile.contrast[i] >> 1);
        const Lanes rest = clamp(errors[i] - allowance, 0, cap);
        tile.add_marks(i, errors[i] > unnoticed, mark::noticeable);
        tile.add_marks(i, rest > 0, mark::unexplained);
        gross.set(i, rest);
        for (int c = 0; c < tile.channels; ++c) {
            const Lanes whole = difference(c, i);
            tile.scratch[c].set(i, clamp(whole - min(max(whole, -allowance), allowance), -cap, cap));
        }
    });

    const int tiny_limit = limit_of_sum(widened(tiny_window, scope), scope);
    const int small_limit = limit_of_sum(widened(small_window, scope), scope);
    for_cells(tile, cells, [&](Cell& cell, int corner) {
        const auto total = [corner](const Plane& plane) {
            return std::int16_t(sum_over_cell(corner, [&](int i) { return plane[i]; }));
        };
        cell.unexplained.gross = total(gross);
        for (int c = 0; c < tile.channels; ++c) cell.unexplained.net[c] = total(tile.scratch[c]);

        // Four overlapping cells cover all the windows that start in this one.
        constexpr int half = Cell::side / 2;
        const int nearby = sum_over_cell(corner, [&](int i) {
            return gross[i] + gross[i + half] + gross[i + half * Plane::down] + gross[i + half * Plane::down + half];
        });
        cell.spot = (nearby > tiny_limit && has_spot(tile, gross, corner, tiny_window.side, tiny_limit)) ||
                    (nearby > small_limit && has_spot(tile, gross, corner, small_window.side, small_limit));
    });
}

void judge_shade(Raster<Cell>& cells, const Scope& scope) {
    for_each_in(cells, bounds_of(cells), [&](const Cell& start, int x, int y) {
        if (!start.spot) return;
        for_each_in(cells, {x, y, 2, 2}, [](Cell& cell, int, int) { cell.blame_shade |= mark::unexplained; });
    });
    judge_windows(cells, &Cell::unexplained, widened(large_window, scope), mark::unexplained, scope);
    judge_windows(cells, &Cell::tint, tint_window(scope), mark::noticeable, scope);
}

}  // namespace tintype::comparing
