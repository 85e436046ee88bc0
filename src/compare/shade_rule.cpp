// Noise is strong only at edges, and elsewhere averages to almost nothing. So each pixel's difference is clamped, which
// keeps a few edge pixels from dominating, and then averaged with its sign over square windows.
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

Window widened(Window window, const Settings& settings) {
    return {window.side, window.limit * settings.size_factor()};
}

// For the difference with nothing taken off, since a busy texture has contrast everywhere but can still be tinted.
// Filtering in 8 bits biases a texture's dark areas, which are larger in a larger image, so the window grows too.
Window tint_window(const Settings& settings) {
    const auto growth = int(std::lround(std::sqrt(double(settings.judged_pixels)) / 512));
    return {32 * std::max(1, growth), 2.2};
}

// A window fails only if both its signed and its absolute sum pass this limit. A tolerance below 1 lowers the limit,
// and one above 1 shrinks only the absolute sum: shrinking the terms of a signed sum could make that sum larger.
int limit_of_sum(Window window, const Settings& settings) {
    const int area = std::min(window.side, settings.size.x) * std::min(window.side, settings.size.y);
    const auto pixels = double(std::min<std::int64_t>(area, settings.judged_pixels));
    return int(window.limit * level * pixels * std::min(settings.tolerance, 1.0));
}

void divide_errors(const Tile& tile, double tolerance, Plane& divided) {
    const auto factor = float(1 / tolerance);
    for (int y = 0; y < Plane::height + Plane::halo; ++y) {
        for (int x = 0; x < Plane::width + Plane::halo; ++x) {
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
bool has_failing_window(const Tile& tile, const Plane& absolute, int corner, int side, int limit) {
    const Lanes starts = Lanes{0, 1, 2, 3, 4, 5, 6, 7} % all(side / 2) == 0;
    for (int i = corner; i < corner + Cell::side * Plane::down; i += side / 2 * Plane::down) {
        const Lanes candidates = starts & (sum_window(absolute, i, side) > all(limit));
        for (int c = 0; c < tile.channels && any(candidates); ++c) {
            if (any(candidates & (abs(sum_window(tile.scratch[c], i, side)) > all(limit)))) return true;
        }
    }
    return false;
}

// The four signed sums and the absolute one. They may wrap around, since only their differences are used.
using Totals = std::array<std::uint32_t, 5>;

// Adds a row of cells to the totals of each column, or with a `sign` of -1 takes it off.
void add_row(const Raster<Cell>& cells, int y, ShadeSum Cell::*sums, int sign, std::vector<Totals>& columns) {
    for (int x = 0; x < cells.width() && y < cells.height(); ++x) {
        const ShadeSum& sum = cells.at(x, y).*sums;
        for (int c = 0; c < 4; ++c) columns[x][c] += sign * sum.net[c];
        columns[x][4] += sign * sum.absolute;
    }
}

// The window slides, so each cell is added once and taken off once.
void judge_windows(Raster<Cell>& cells, ShadeSum Cell::*sums, Window window, std::uint8_t failing_mark,
                   const Settings& settings) {
    const int limit = limit_of_sum(window, settings);
    const int side = window.side / Cell::side;
    const int stride = std::max(1, side / 4);
    std::vector<Totals> columns(cells.width()), to_the_left(cells.width() + 1);
    std::vector<int> marked_rows(cells.width());
    for (int y = 0; y < side - 1; ++y) add_row(cells, y, sums, 1, columns);
    for (int y = 0; y < cells.height(); add_row(cells, y++, sums, -1, columns)) {
        add_row(cells, y + side - 1, sums, 1, columns);
        if (y % stride != 0) continue;
        for (int x = 0; x < cells.width(); ++x)
            std::ranges::transform(to_the_left[x], columns[x], to_the_left[x + 1].begin(), std::plus());
        for (int x = 0; x < cells.width(); x += stride) {
            const int end = std::min(x + side, cells.width());
            const auto passes = [&](int c) { return std::abs(int(to_the_left[end][c] - to_the_left[x][c])) <= limit; };
            if (passes(4) || (passes(0) && passes(1) && passes(2) && passes(3))) continue;
            for (int column = x; column < end; ++column)
                for (int& row = marked_rows[column] = std::max(marked_rows[column], y);
                     row < std::min(y + side, cells.height()); ++row)
                    cells.at(column, row).failing_shade |= failing_mark;
        }
    }
}

}  // namespace

void gather_shade(Tile& tile, Raster<Cell>& cells, const Settings& settings) {
    Plane& absolute = tile.scratch[4];
    if (settings.tolerance > 1) divide_errors(tile, settings.tolerance, absolute);
    const Plane& errors = settings.tolerance > 1 ? absolute : tile.error;
    const auto difference = [&](int c, int i) { return tile.actual[c][i] - tile.expected[c][i]; };

    for_cells(tile, cells, [&](Cell& cell, int corner) {
        cell.tint.absolute = std::int16_t(sum_over_cell(corner, [&](int i) { return min(errors[i], all(cap)); }));
        for (int c = 0; c < tile.channels; ++c) {
            const auto capped = [&](int i) { return clamp(difference(c, i), -cap, cap); };
            cell.tint.net[c] = std::int16_t(sum_over_cell(corner, capped));
        }
    });

    const Lanes unnoticed = levels(double{rounding} / level * std::min(settings.tolerance, 1.0));
    for_lanes(Plane::halo - 1, [&](int i) {
        const Lanes allowance = all(rounding) + (tile.contrast[i] >> 1);
        const Lanes rest = clamp(errors[i] - allowance, 0, cap);
        tile.add_marks(i, errors[i] > unnoticed, mark::noticeable);
        tile.add_marks(i, rest > 0, mark::residual);
        absolute.set(i, rest);
        for (int c = 0; c < tile.channels; ++c) {
            const Lanes whole = difference(c, i);
            tile.scratch[c].set(i, clamp(whole - min(max(whole, -allowance), allowance), -cap, cap));
        }
    });

    const int tiny_limit = limit_of_sum(widened(tiny_window, settings), settings);
    const int small_limit = limit_of_sum(widened(small_window, settings), settings);
    for_cells(tile, cells, [&](Cell& cell, int corner) {
        const auto total = [corner](const Plane& plane) {
            return std::int16_t(sum_over_cell(corner, [&](int i) { return plane[i]; }));
        };
        cell.residual.absolute = total(absolute);
        for (int c = 0; c < tile.channels; ++c) cell.residual.net[c] = total(tile.scratch[c]);

        // Four overlapping cells cover all the windows that start in this one.
        constexpr int half = Cell::side / 2;
        const int nearby = sum_over_cell(corner, [&](int i) {
            return absolute[i] + absolute[i + half] + absolute[i + half * Plane::down] +
                   absolute[i + half * Plane::down + half];
        });
        cell.small_window_fails =
            (nearby > tiny_limit && has_failing_window(tile, absolute, corner, tiny_window.side, tiny_limit)) ||
            (nearby > small_limit && has_failing_window(tile, absolute, corner, small_window.side, small_limit));
    });
}

void judge_shade(Raster<Cell>& cells, const Settings& settings) {
    for_each_in(cells, bounds_of(cells), [&](const Cell& start, int x, int y) {
        if (!start.small_window_fails) return;
        for_each_in(cells, {x, y, 2, 2}, [](Cell& cell, int, int) { cell.failing_shade |= mark::residual; });
    });
    judge_windows(cells, &Cell::residual, widened(large_window, settings), mark::residual, settings);
    judge_windows(cells, &Cell::tint, tint_window(settings), mark::noticeable, settings);
}

}  // namespace tintype::comparing
