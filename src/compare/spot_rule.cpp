// A changed digit or icon has too few outliers for Rule::patch, because its new strokes lie beside its old ones. But a
// driver's shift gives a pixel the value of a neighbour, on the same side for all pixels nearby, and what that leaves
// unexplained is spread along the image's edges. So much of it in one place, and little around, is a real change.
#include "compare/counters.hpp"
#include "compare/rules.hpp"

namespace tintype::comparing {
namespace {

constexpr int least_spot_error = 6 * level;  // Smaller differences are left out.
constexpr double least_spot_peak = 24;       // In levels.

constexpr int least_straight_run = 5;  // In pixels. It is longer than the strokes by which similar digits differ.
static_assert(least_straight_run <= Plane::halo + 1);

constexpr int spot_side = 2;    // In cells. It holds a glyph of 14 px text.
constexpr int spot_margin = 6;  // The cells on each side that show how much noise there is.

// In pixels of full contrast, with no noise around. The first two lie above the worst noise of the tuning images.
constexpr double blot_limit = 1.3;
constexpr double lone_limit = 3;
constexpr double least_lone_unexplained = 1.5;  // So that one pixel at the end of an edge that flipped does not count.
constexpr double point_flips = 4.5;             // More than the four pixels of a 2x2 point that moves.
constexpr double moved_text_limit = 12;         // However much has changed in the same line of text.
// Of the first two limits, if a counter changed. Most digits that look alike differ in one.
constexpr double counter_share = 0.5;
constexpr double counter_flips_limit = 2;  // Amid noise that changes no counter, even if a shift explains the flips.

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
    // In whole levels, so that a column's sum fits a lane.
    const auto whole = [](Lanes eighths) { return eighths >> 3; };
    std::array<Lanes, 4> unexplained{}, beyond_shift{}, in_blots{};
    Lanes new_in_blots{}, contrast{}, peak{}, blot_peak{}, net{}, count{}, touching{};
    Floats squares{}, separate_squares{};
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
        const Floats size = __builtin_convertvector(error, Floats);
        squares += size * size;
        separate_squares += size * __builtin_convertvector(error & separate, Floats);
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

// The SpotSums of several cells together.
struct SpotTotals {
    double unexplained = 0, beyond_shift = 0, in_blots = 0, new_in_blots = 0, squares = 0, separate_squares = 0;
    double contrast = 0, peak = 0, blot_peak = 0, net = 0;
    int touching = 0;

    void add(const SpotSums& spot) {
        unexplained += spot.unexplained;
        beyond_shift += spot.beyond_shift;
        in_blots += spot.in_blots;
        new_in_blots += spot.new_in_blots;
        squares += spot.squares;
        separate_squares += spot.separate_squares;
        contrast = std::max<double>(contrast, spot.contrast);
        peak = std::max<double>(peak, spot.peak);
        blot_peak = std::max<double>(blot_peak, spot.blot_peak);
        net += spot.net;
        touching += spot.touching;
    }
};

SpotTotals totals_in(const Raster<Cell>& cells, Rect square) {
    SpotTotals totals;
    for_each_in(cells, square, [&](const Cell& cell, int, int) { totals.add(cell.spot); });
    return totals;
}

SpotTotals totals_around(const Raster<Cell>& cells, Rect square, Rect left_out) {
    SpotTotals totals;
    for_each_in(cells, with_margin(square, spot_margin), [&](const Cell& cell, int x, int y) {
        if (cell.spot.changed > 0 && intersect({x, y, 1, 1}, left_out).width == 0) totals.add(cell.spot);
    });
    return totals;
}

class SpotJudge {
public:
    SpotJudge(const Inputs& inputs, const Raster<Cell>& cells, const Settings& settings)
        : inputs_(inputs), cells_(cells), settings_(settings), image_(totals_in(cells, bounds_of(cells))) {}

    bool fails(Rect square, const SpotTotals& spot) const {
        const double tolerance = settings_.tolerance, full = spot.contrast, full_flip = full * full;
        // Smooth text changes in blots of shades that are new in every direction, some by most of the contrast.
        const double blot = spot.blot_peak > least_spot_peak * tolerance
                                ? std::sqrt(spot.in_blots * spot.new_in_blots) / full * (spot.blot_peak / full)
                                : 0;
        // Text without anti-aliasing flips single pixels, as noise does. That counts only where little else has
        // changed. A straight run counts as one pixel for each cell that it crosses.
        const double all_flips = spot.squares / full_flip, separate_flips = spot.separate_squares / full_flip;
        const double flips = separate_flips + (all_flips - separate_flips) / Cell::side;
        const double new_flips = std::min(spot.unexplained / full, flips);
        const double lone = new_flips > least_lone_unexplained ? std::sqrt(new_flips * flips) : 0;
        const bool exceeds_point = separate_flips > point_flips * tolerance;
        if (exceeds_point && spot.squares == image_.squares) return true;
        if (blot <= counter_share * blot_limit * tolerance && all_flips <= counter_share * lone_limit * tolerance)
            return false;

        // The largest clump among random events grows about as the square root of their number.
        const SpotTotals around = totals_around(cells_, square, square);
        const double most_blot = blot_limit * tolerance * std::sqrt(1 + around.beyond_shift / full);
        const double per_flip = tolerance * std::sqrt(1 + around.squares / full_flip);
        const double most_lone = lone_limit * per_flip;
        if (blot > most_blot || lone > most_lone) return true;

        // If a shift explains all that changed around the square but not the square, each of its flips counts in full.
        const bool is_new_only_here = spot.unexplained > full / 2 && around.unexplained < full / 2;
        if (is_new_only_here && exceeds_point && separate_flips > most_lone) return true;

        // A digit of another width moves the rest of its line, which would count as noise. An edge's flips go one way.
        const Rect line{0, square.y - 1, cells_.width(), spot_side + 2};
        if (separate_flips - std::abs(spot.net) / full > moved_text_limit * tolerance &&
            totals_around(cells_, square, line).squares == 0)
            return true;

        if ((is_new_only_here || around.peak <= least_spot_peak) && all_flips > counter_share * most_lone)
            return changes_counters(square);
        const bool stands_out =
            blot > counter_share * most_blot || (exceeds_point && separate_flips > counter_flips_limit * per_flip);
        return stands_out && changes_counters(square) && !changes_counters_around(square);
    }

private:
    bool changes_counters(Rect square) const {
        // A faint change turns no ink into paper.
        const SpotTotals spot = totals_in(cells_, square);
        if (spot.peak <= std::max(least_spot_peak, spot.contrast / 2)) return false;
        const Rect area = with_margin(square, 1);  // It holds the rest of a glyph.
        return has_changed_counters(inputs_, intersect({area.x * Cell::side, area.y * Cell::side,
                                                        area.width * Cell::side, area.height * Cell::side},
                                                       {0, 0, settings_.size.x, settings_.size.y}));
    }

    // The neighbours are left out, since they see the same glyph.
    bool changes_counters_around(Rect square) const {
        for (int y = -spot_margin; y <= spot_margin; y += spot_side) {
            for (int x = -spot_margin; x <= spot_margin; x += spot_side) {
                const Rect other{square.x + x, square.y + y, spot_side, spot_side};
                if (std::max(std::abs(x), std::abs(y)) > spot_side && changes_counters(other)) return true;
            }
        }
        return false;
    }

    const Inputs& inputs_;
    const Raster<Cell>& cells_;
    const Settings& settings_;
    SpotTotals image_;
};

// Whether ink has come or gone in touching pixels, and no shift explains it.
bool is_speck(const SpotTotals& spot, double tolerance) {
    if (spot.touching < 2 * std::max(tolerance, 1.0)) return false;
    // Of two pixels, a point that moves changes one each way, and a needle that samples miss changes both alike.
    const double net = std::abs(spot.net);
    if (spot.touching == 2 && (net <= spot.peak || net >= 2 * spot.peak - std::floor(spot.peak / 8))) return false;
    return spot.peak >= least_speck_peak * spot.contrast && spot.unexplained > least_speck_unexplained * spot.contrast;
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

bool is_reported(const Raster<Cell>& cells, Rect square) {
    bool has_failed = false;
    for_each_in(cells, square,
                [&](const Cell& cell, int, int) { has_failed = has_failed || has_failed_already(cell); });
    return has_failed;
}

void report_spot(Raster<Cell>& cells, Rect square) {
    if (is_reported(cells, square)) return;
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

void judge_spots(const Inputs& inputs, Raster<Cell>& cells, const Settings& settings) {
    const SpotJudge judge(inputs, cells, settings);
    std::vector<Rect> specks;
    for_each_in(cells, bounds_of(cells), [&](const Cell&, int x, int y) {
        const Rect square{x, y, spot_side, spot_side};
        const SpotTotals spot = totals_in(cells, square);
        if (spot.peak <= least_spot_peak * settings.tolerance) return;
        if (!is_reported(cells, square) && judge.fails(square, spot)) report_spot(cells, square);
        if (is_speck(spot, settings.tolerance)) specks.push_back(square);
    });
    if (is_mostly_specks(cells, specks))
        for (const Rect& square : specks) report_spot(cells, square);
}

}  // namespace tintype::comparing
