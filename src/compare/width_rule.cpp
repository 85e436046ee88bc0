// Another driver moves both edges of a line alike, so a line gains or loses a pixel of width only where it was close to
// being rounded the other way. That can happen along the whole of one straight line, but not to most lines of an image.
#include "compare/rules.hpp"

namespace tintype::comparing {
namespace {

constexpr int least_line_height = 24 * level;  // How far a line must stand out from its background.
constexpr int reach = 4;                       // The background is read this many pixels to each side.
constexpr double doubled_share = 0.75;         // Of the cross-sections.
constexpr double least_length = 32;            // In pixels.

static_assert(reach <= Plane::halo);

// Masks. A cross-section is marked at the first pixel where both images have the line.
struct CrossSections {
    Lanes found{};
    Lanes wider{};
    Lanes narrower{};
};

// Adds the lines that cross the axis `step` in one channel, and have the same colour and flat background in both
// images.
void find_in_channel(const Plane& expected, const Plane& actual, int i, int step, Lanes usable,
                     CrossSections& sections) {
    const Lanes background = expected[i - reach * step];
    const Lanes height = min(abs(expected[i] - background), abs(actual[i] - actual[i - reach * step]));
    // Most changes lie at an edge between two colours, which this rules out cheaply.
    if (!any((height > all(least_line_height)) & (abs(expected[i + reach * step] - background) < height >> 2))) return;

    const auto spread = [&](std::initializer_list<int> places) {
        Range range{expected[*places.begin()], expected[*places.begin()]};
        for (const int j : places)
            range = {min(range.low, min(expected[j], actual[j])), max(range.high, max(expected[j], actual[j]))};
        return range.high - range.low;
    };
    Lanes found = (height > all(least_line_height)) & (spread({i}) < height >> 2) &
                  (spread({i - reach * step, i + reach * step}) < height >> 2) & usable & ~sections.found;
    if (!any(found)) return;

    const auto is_line = [&](const Plane& image, int j) { return abs(image[j] - image[i]) < height >> 1; };
    found &= ~(is_line(expected, i - step) & is_line(actual, i - step));
    const auto width = [&](const Plane& image) {
        Lanes pixels = all(1);
        for (const int direction : {-step, step}) {
            Lanes inside = all(-1);
            for (int k = 1; k < reach; ++k) pixels -= inside &= is_line(image, i + k * direction);
        }
        return pixels;
    };
    const Lanes before = width(expected);
    const Lanes after = width(actual);
    sections.found |= found;
    sections.wider |= found & (after >= 2 * before);
    sections.narrower |= found & (before >= 2 * after);
}

bool is_beside_change(const Tile& tile, int i, int step) {
    Lanes error = tile.error[i - step];
    for (int k = 1; k < reach; ++k) error = max(error, tile.error[i + k * step]);
    return any((error > all(least_line_height / 2)) & (tile.error[i] < error));
}

// The pixels that changed lie beside the marked cross-section, which may be in the next cell.
void fail_around(Raster<Cell>& cells, int x, int y) {
    for_each_in(cells, {x - 1, y - 1, 3, 3}, [](Cell& cell, int, int) { cell.failing_width = mark::noticeable; });
}

}  // namespace

void gather_widths(const Tile& tile, Raster<Cell>& cells, Counting counting) {
    if (counting == Counting::changed && tile.largest_error <= least_line_height) return;
    for_cells(tile, cells, [&](Cell& cell, int corner) {
        Lanes found{}, doubled{};
        for (int i = corner; i < corner + Cell::side * Plane::down; i += Plane::down) {
            CrossSections sections;
            for (const int step : {1, Plane::down}) {
                if (counting == Counting::changed && !is_beside_change(tile, i, step)) continue;
                Lanes usable = all(-1);
                for (int k = -reach; k <= reach && !tile.whole; ++k) usable &= tile.counted[i + k * step];
                for (int c = 0; c < tile.channels; ++c)
                    find_in_channel(tile.expected[c], tile.actual[c], i, step, usable, sections);
            }
            found -= sections.found;
            doubled += sections.narrower - sections.wider;
        }
        cell.lines = any(found) ? LineCounts{std::uint8_t(sum(found)), std::int8_t(sum(doubled))} : LineCounts{};
    });
}

bool widths_fail(const Raster<Cell>& cells, const Settings& settings) {
    std::int64_t doubled = 0;
    std::int64_t cross_sections = 0;
    for (const Cell& cell : cells.pixels()) {
        doubled += cell.lines.doubled;
        cross_sections += cell.lines.all;
    }
    return double(std::abs(doubled)) >
           settings.tolerance * std::max(doubled_share * double(cross_sections), least_length * settings.size_factor());
}

void judge_widths(Raster<Cell>& cells, const Settings& settings) {
    if (!widths_fail(cells, settings)) return;
    for_each_in(cells, bounds_of(cells), [&](const Cell& cell, int x, int y) {
        if (cell.lines.doubled != 0) fail_around(cells, x, y);
    });
}

}  // namespace tintype::comparing
