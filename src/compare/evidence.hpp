#pragma once

#include "compare/compare.hpp"

#include <array>

// What is measured tile by tile, and kept for the rules that look across the whole image.
namespace tintype::comparing {

// Flags for each pixel. An outlier lies outside the range of the 3x3 pixels around it in the other image.
namespace mark {
constexpr std::uint8_t noticeable = 1;    // Differs by more than rounding.
constexpr std::uint8_t residual = 2;      // Differs by more than rounding and a shift of half a pixel could explain.
constexpr std::uint8_t weak_outlier = 4;  // Is an outlier by a few levels.
constexpr std::uint8_t outlier = 8;       // Is an outlier by many levels.
constexpr std::uint8_t counted_outlier = 16;    // Is that, and a thin line's change of coverage does not explain it.
constexpr std::uint8_t sharpness_changed = 32;  // Has a hard edge in one image only.
constexpr std::uint8_t non_finite = 64;         // Is a NaN or an infinity in one image only.
constexpr std::uint8_t failed = 128;            // Has failed a limit for single pixels, or is in a failing patch.
}  // namespace mark

// Sums of differences, in eighths of a level.
struct ShadeSum {
    std::array<std::int16_t, 4> net{};  // Signed, for each channel. Does not depend on the tolerance.
    std::int16_t absolute = 0;          // Unsigned, after dividing by the tolerance.
};

// Counts of pixels, along one axis.
struct Motion {
    std::int8_t net = 0;       // Those that moved forward, less those that moved back.
    std::int8_t separate = 0;  // The same, but a straight run of them counts as its two ends.
    std::uint8_t edges = 0;    // Edge pixels, of both images together.
};

// Counts of edge pixels along one axis, in the blurred images.
struct SubpixelMotion {
    std::uint8_t edges = 0;
    std::int8_t rising = 0;   // Of the edges that get brighter along the axis: those that moved back, less forward.
    std::int8_t falling = 0;  // The same for those that get darker.
};

// Counts of isolated points.
struct PointCounts {
    std::uint8_t expected = 0;
    std::uint8_t actual = 0;
    std::uint8_t lost = 0;    // Points of the expected image that the actual image lacks.
    std::uint8_t gained = 0;  // The reverse.
};

// Counts of cross-sections of thin lines that both images have.
struct LineCounts {
    std::uint8_t all = 0;
    std::int8_t doubled = 0;  // Those that became at least twice as wide, less those that became half as wide.
};

// Of the pixels that changed by more than a few levels, in whole levels. The first four sum the distance from each
// pixel's value to the closest that a shift could give it. The first three take the one direction that explains most.
struct SpotSums {
    std::uint16_t unexplained = 0;
    std::uint16_t beyond_shift = 0;  // Less what a shift blends into a smooth edge.
    std::uint16_t in_blots = 0;      // Only in blots, which are groups of changed pixels that are no thin lines.
    std::uint16_t new_in_blots = 0;  // The same, if each pixel may have shifted in its own direction.
    std::uint16_t contrast = 0;      // The largest contrast or difference.
    std::uint16_t peak = 0;          // The largest difference.
    std::uint16_t blot_peak = 0;
    std::int16_t net = 0;        // The sum of the differences with their signs, each in its strongest channel.
    std::uint8_t changed = 0;    // A count of the pixels.
    std::uint8_t touching = 0;   // Those that touch another, without straight runs.
    float squares = 0;           // Of the differences.
    float separate_squares = 0;  // The same, without straight runs of pixels.
};

// Totals over a square of pixels. Where the images are equal, only the counts of points and lines can be above 0.
struct Cell {
    static constexpr int side = 8;

    ShadeSum residual;
    ShadeSum tint;
    std::array<Motion, 2> motion{};
    std::array<SubpixelMotion, 2> subpixel_motion{};
    PointCounts points;
    LineCounts lines;
    SpotSums spot;
    bool replaced = false;            // Every pixel changed strongly, and both images have fine detail at each.
    std::uint8_t harder = 0;          // Edges that only the actual image has as a hard step.
    std::uint8_t softer = 0;          // Edges that only the expected image has as one.
    std::uint8_t marks = 0;           // The flags of all its pixels together.
    bool small_window_fails = false;  // A small window that starts here fails Rule::shade.

    // For each rule about areas: if it failed here, the flag of the pixels to report, or else 0.
    std::uint8_t failing_points = 0;
    std::uint8_t failing_shade = 0;
    std::uint8_t failing_moved = 0;
    std::uint8_t failing_width = 0;
    std::uint8_t failing_sharpness = 0;
    std::uint8_t failing_spot = 0;
};

struct Evidence {
    explicit Evidence(glm::ivec2 size)
        : marks(size.x, size.y, 0),
          cells((size.x + Cell::side - 1) / Cell::side, (size.y + Cell::side - 1) / Cell::side, Cell{}) {}

    Raster<std::uint8_t> marks;
    Raster<Cell> cells;
};

// The part that two rectangles share; its sides are 0 if there is none.
inline Rect intersect(Rect a, Rect b) {
    const auto end = [](int start, int length) { return std::int64_t{start} + length; };
    const int x = std::max(a.x, b.x);
    const int y = std::max(a.y, b.y);
    const std::int64_t width = std::min(end(a.x, a.width), end(b.x, b.width)) - x;
    const std::int64_t height = std::min(end(a.y, a.height), end(b.y, b.height)) - y;
    return width > 0 && height > 0 ? Rect{x, y, int(width), int(height)} : Rect{};
}

inline Rect with_margin(Rect area, int margin) {
    return {area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin};
}

template <class Pixel>
Rect bounds_of(const Raster<Pixel>& raster) {
    return {0, 0, raster.width(), raster.height()};
}

// Calls body(pixel, x, y) for the part of `area` that is on the raster.
template <class Grid, class Body>
void for_each_in(Grid& raster, Rect area, Body body) {
    area = intersect(area, bounds_of(raster));
    for (int y = area.y; y < area.y + area.height; ++y) {
        auto* row = raster.row(y);
        for (int x = area.x; x < area.x + area.width; ++x) body(row[x], x, y);
    }
}

inline Rect pixels_of_cell(int x, int y) {
    return {x * Cell::side, y * Cell::side, Cell::side, Cell::side};
}

}  // namespace tintype::comparing
