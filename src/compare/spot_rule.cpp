// A changed digit or icon has too few outliers for Rule::patch, because its new strokes lie beside its old ones. But a
// driver's shift gives a pixel the value of a neighbour, on the same side for all pixels nearby, and what that leaves
// unexplained is spread along the image's edges. So much of it in one place, and little around, is a real change.
#include "compare/rules.hpp"

namespace tintype::comparing {
namespace {

constexpr int least_spot_error = 6 * level;  // Smaller differences are left out.
constexpr double least_spot_peak = 24;       // In levels.

constexpr int least_straight_run = 5;  // In pixels. It is longer than the strokes by which similar digits differ.
static_assert(least_straight_run <= Plane::halo + 1);

constexpr int spot_side = 2;    // In cells. It holds a glyph of 14 px text.
constexpr int spot_margin = 6;  // The cells on each side that show how much noise there is.

// In pixels of full contrast, with no noise around. Both lie above the worst noise of the tuning images.
constexpr double blot_limit = 1.3;
constexpr double lone_limit = 3;
constexpr double least_lone_unexplained = 1.5;  // So that one pixel at the end of an edge that flipped does not count.

// A sign or a separator is a speck. These are shares of the contrast, above the worst noise of the tuning images.
constexpr double least_speck_peak = 0.75;
constexpr double least_speck_unexplained = 0.25;
constexpr int most_changed_pixels = 128;  // In the whole image. Noise in dense detail is all specks too, but has more.

// How far a pixel is from the closest value that the other image has nearby, in the image and channel where that is
// most.
struct Unexplained {
    std::array<Lanes, 4> by_direction{};  // Among the 2x2 pixels that a shift along each diagonal takes values from.
    Lanes any_direction{};                // Among all 3x3.
};

Unexplained find_unexplained(const Tile& tile, int i) {
    constexpr int down = Plane::down;
    Unexplained found;
    const auto add = [&](const Plane& image, const Plane& other, int sign) {
        const Lanes value = image[i];
        // A value may have come from a pixel that is out of sight.
        const auto gap = [&](int step) { return abs(value - other[i + sign * step]) & tile.counted[i + sign * step]; };
        const Lanes centre = gap(0);
        const std::array beside{min(centre, gap(-1)), min(centre, gap(1))};
        const std::array upright{gap(-down), gap(down)};
        Lanes closest = centre;
        for (int k = 0; k < 4; ++k) {
            const int diagonal = (k % 2 == 0 ? -1 : 1) + (k < 2 ? -down : down);
            const Lanes distance = min(min(beside[k % 2], upright[k / 2]), gap(diagonal));
            found.by_direction[k] = max(found.by_direction[k], distance);
            closest = min(closest, distance);
        }
        found.any_direction = max(found.any_direction, closest);
    };
    for (int c = 0; c < tile.channels; ++c) {
        add(tile.actual[c], tile.expected[c], 1);
        add(tile.expected[c], tile.actual[c], -1);
    }
    return found;
}

Lanes neighbours_changed_over(Lanes least, const Tile& tile, int i) {
    Lanes changed{};
    for (const int step : {1, Plane::down - 1, Plane::down, Plane::down + 1})
        changed -= (tile.error[i - step] > least) + (tile.error[i + step] > least);
    return changed;
}

// Whether three or more neighbours changed noticeably too, which holds for no scattered pixel and no thin line.
Lanes is_in_blot(const Tile& tile, int i) {
    return neighbours_changed_over(max(tile.error[i] >> 3, all(2 * level)), tile, i) >= 3;
}

// Whether the channel that changed most has risen. The last of equals decides, so that the images may be swapped.
Lanes has_risen(const Tile& tile, int i) {
    Lanes risen{};
    for (int c = 0; c < tile.channels; ++c) {
        const Lanes change = tile.actual[c][i] - tile.expected[c][i];
        risen = abs(change) == tile.error[i] ? change > 0 : risen;
    }
    return risen;
}

// Whether the pixel is in a row or column of pixels that changed alike. A thin straight line gains or loses a sample
// along its whole length, so these are not separate evidence.
Lanes is_in_straight_run(const Tile& tile, int i) {
    const Lanes error = tile.error[i];
    Lanes found{};
    for (const int along : {1, Plane::down}) {
        Lanes length = all(1);
        for (const int step : {along, -along}) {
            Lanes alike = all(-1);
            for (int k = 1; k < least_straight_run; ++k) {
                alike &= abs(tile.error[i + k * step] - error) <= error >> 3;
                length -= alike;
            }
        }
        found |= length >= all(least_straight_run);
    }
    return found;
}

SpotSums sum_spot(const Tile& tile, int corner) {
    using Squares [[gnu::vector_size(sizeof(float) * lane_count)]] = float;
    // In whole levels, so that a column's sum fits a lane.
    const auto whole = [](Lanes eighths) { return eighths >> 3; };
    std::array<Lanes, 4> unexplained{}, beyond_shift{}, in_blots{};
    Lanes new_in_blots{}, contrast{}, peak{}, blot_peak{}, net{}, count{}, touching{};
    Squares squares{}, separate_squares{};
    for (int i = corner; i < corner + Cell::side * Plane::down; i += Plane::down) {
        const Lanes changed = tile.error[i] > all(least_spot_error);
        if (!any(changed)) continue;
        const Lanes error = whole(tile.error[i]) & changed;
        const Lanes separate = changed & ~is_in_straight_run(tile, i);
        const Lanes blot = is_in_blot(tile, i) & separate;
        const Unexplained found = find_unexplained(tile, i);
        for (int k = 0; k < 4; ++k) {
            const Lanes distance = whole(found.by_direction[k]) & changed;
            unexplained[k] += distance;
            in_blots[k] += distance & blot;
            // A shift of 1/16 pixel along both axes blends in up to an eighth of the contrast.
            beyond_shift[k] += max(distance - (whole(tile.contrast[i]) >> 3), Lanes{});
        }
        new_in_blots += whole(found.any_direction) & blot;
        contrast = max(contrast, max(whole(tile.contrast[i]) & changed, error));
        peak = max(peak, error);
        blot_peak = max(blot_peak, error & blot);
        net += has_risen(tile, i) ? error : -error;
        count -= changed;
        touching -= separate & (neighbours_changed_over(all(least_spot_error), tile, i) > 0);
        const Squares size = __builtin_convertvector(error, Squares);
        squares += size * size;
        separate_squares += size * __builtin_convertvector(error & separate, Squares);
    }

    const auto stored = [](int total) { return std::uint16_t(std::min(total, 0xFFFF)); };
    const auto least = [](const std::array<Lanes, 4>& sums) {
        return std::min({sum(sums[0]), sum(sums[1]), sum(sums[2]), sum(sums[3])});
    };
    SpotSums spot{.unexplained = stored(least(unexplained)),
                  .beyond_shift = stored(least(beyond_shift)),
                  .in_blots = stored(least(in_blots)),
                  .new_in_blots = stored(sum(new_in_blots)),
                  .contrast = stored(largest_lane(contrast)),
                  .peak = stored(largest_lane(peak)),
                  .blot_peak = stored(largest_lane(blot_peak)),
                  .net = std::int16_t(std::clamp(sum(net), -0x7FFF, 0x7FFF)),
                  .changed = std::uint8_t(sum(count)),
                  .touching = std::uint8_t(sum(touching))};
    for (int lane = 0; lane < lane_count; ++lane) {
        spot.squares += squares[lane];
        spot.separate_squares += separate_squares[lane];
    }
    return spot;
}

bool has_failed_already(const Cell& cell) {
    return (cell.marks & (mark::failed | mark::non_finite | cell.failing_points | cell.failing_shade |
                          cell.failing_moved | cell.failing_width | cell.failing_sharpness)) != 0;
}

bool is_failing_spot(const Raster<Cell>& cells, Rect square, double tolerance) {
    double unexplained = 0, in_blots = 0, new_in_blots = 0, squares = 0, separate_squares = 0, beyond_shift = 0;
    std::uint16_t contrast = 0, peak = 0, blot_peak = 0;
    for_each_in(cells, square, [&](const Cell& cell, int, int) {
        unexplained += cell.spot.unexplained;
        in_blots += cell.spot.in_blots;
        new_in_blots += cell.spot.new_in_blots;
        squares += cell.spot.squares;
        separate_squares += cell.spot.separate_squares;
        beyond_shift += cell.spot.beyond_shift;
        contrast = std::max(contrast, cell.spot.contrast);
        peak = std::max(peak, cell.spot.peak);
        blot_peak = std::max(blot_peak, cell.spot.blot_peak);
    });
    if (peak <= least_spot_peak * tolerance) return false;

    // Smooth text changes in blots of shades that are new in every direction, some by most of the contrast.
    const double full = contrast;
    const double blot =
        blot_peak > least_spot_peak * tolerance ? std::sqrt(in_blots * new_in_blots) / full * (blot_peak / full) : 0;
    // Text without anti-aliasing flips single pixels, as noise does. That counts only where little else has changed.
    // A straight run counts as one pixel for each cell that it crosses.
    const double flips = (separate_squares + (squares - separate_squares) / Cell::side) / (full * full);
    const double new_flips = std::min(unexplained / full, flips);
    const double lone = new_flips > least_lone_unexplained ? std::sqrt(new_flips * flips) : 0;
    if (blot <= blot_limit * tolerance && lone <= lone_limit * tolerance) return false;

    double squares_around = -squares, beyond_shift_around = -beyond_shift;
    constexpr int side = spot_side + 2 * spot_margin;
    for_each_in(cells, {square.x - spot_margin, square.y - spot_margin, side, side}, [&](const Cell& cell, int, int) {
        squares_around += cell.spot.squares;
        beyond_shift_around += cell.spot.beyond_shift;
    });
    // The largest clump among random events grows about as the square root of their number.
    return blot > blot_limit * tolerance * std::sqrt(1 + beyond_shift_around / full) ||
           lone > lone_limit * tolerance * std::sqrt(1 + squares_around / (full * full));
}

// Whether ink has come or gone in touching pixels, and no shift explains it.
bool is_speck(const Raster<Cell>& cells, Rect square, double tolerance) {
    int touching = 0, unexplained = 0, net = 0, peak = 0, contrast = 0;
    for_each_in(cells, square, [&](const Cell& cell, int, int) {
        touching += cell.spot.touching;
        unexplained += cell.spot.unexplained;
        net += cell.spot.net;
        peak = std::max<int>(peak, cell.spot.peak);
        contrast = std::max<int>(contrast, cell.spot.contrast);
    });
    if (touching < 2 * std::max(tolerance, 1.0) || peak <= least_spot_peak * tolerance) return false;
    // Of two pixels, a point that moves changes one each way, and a needle that samples miss changes both alike.
    if (touching == 2 && (std::abs(net) <= peak || std::abs(net) >= 2 * peak - peak / 8)) return false;
    return peak >= least_speck_peak * contrast && unexplained > least_speck_unexplained * contrast;
}

// Slight noise makes a speck only now and then, among many more changes of other kinds.
bool is_mostly_specks(const Raster<Cell>& cells, const std::vector<Rect>& specks) {
    if (specks.empty()) return false;
    Raster<std::uint8_t> is_in_speck(cells.width(), cells.height(), 0);
    for (const Rect& square : specks) for_each_in(is_in_speck, square, [](std::uint8_t& flag, int, int) { flag = 1; });
    std::int64_t inside = 0, outside = 0;
    for_each_in(cells, bounds_of(cells), [&](const Cell& cell, int x, int y) {
        (is_in_speck.at(x, y) != 0 ? inside : outside) += cell.spot.changed;
    });
    return inside > 2 * outside && inside + outside <= most_changed_pixels;
}

void report_spot(Raster<Cell>& cells, Rect square) {
    bool is_reported = false;
    for_each_in(cells, square,
                [&](const Cell& cell, int, int) { is_reported = is_reported || has_failed_already(cell); });
    if (is_reported) return;
    for_each_in(cells, square, [](Cell& cell, int, int) {
        if (cell.spot.peak > 0) cell.failing_spot = mark::noticeable;
    });
}

}  // namespace

void gather_spots(const Tile& tile, Raster<Cell>& cells) {
    if (tile.largest_error <= least_spot_error) return;
    for_cells(tile, cells, [&](Cell& cell, int corner) {
        if (any_in_cell(corner, [&](int i) { return tile.error[i] > all(least_spot_error); }))
            cell.spot = sum_spot(tile, corner);
    });
}

void judge_spots(Raster<Cell>& cells, const Settings& settings) {
    std::vector<Rect> specks;
    for_each_in(cells, bounds_of(cells), [&](const Cell&, int x, int y) {
        const Rect square{x, y, spot_side, spot_side};
        if (is_failing_spot(cells, square, settings.tolerance)) report_spot(cells, square);
        if (is_speck(cells, square, settings.tolerance)) specks.push_back(square);
    });
    if (is_mostly_specks(cells, specks))
        for (const Rect& square : specks) report_spot(cells, square);
}

}  // namespace tintype::comparing
