// Another driver can move an isolated point to a neighbouring pixel. It can also miss a point that is smaller than a
// pixel, but that happens to a small share of the points, and about as many appear as vanish. So the pair fails if
// most points have no match in the other image, or if many more vanished than appeared, or the reverse.
#include "compare/rules.hpp"
#include "compare/squares.hpp"

namespace tintype::comparing {
namespace {

constexpr int least_height = 24 * level;  // How far a point must stand out from its surroundings.
constexpr double unmatched_share = 0.5;   // Of the points of both images.
constexpr double net_share = 0.25;        // Lost less gained, of the points of the image that has more.
constexpr double spare_points = 10;       // Allowed on top of either share, so that a few points prove nothing.

// Over the 16 pixels that are 2 steps from `index`. A point of up to 2x2 pixels lies inside this ring.
template <class Read>
Range range_of_ring(int index, Read read) {
    constexpr int down = Plane::down;
    Range range{read(index - 2), read(index - 2)};
    for (int k = -2; k < 2; ++k) {
        for (const int offset : {k - 2 * down, 2 + k * down, 2 * down - k, -2 - k * down}) {
            const Lanes value = read(index + offset);
            range = {min(range.low, value), max(range.high, value)};
        }
    }
    return range;
}

// Masks.
struct Points {
    Lanes found{};
    Lanes unmatched{};
};

// Adds the points that `image` has in one channel. A point is marked at its brightest or darkest pixel. It is matched
// if `other` reaches a third of its height within one pixel: a point may be spread over more samples or fewer.
template <class Read>
void find_in_channel(int i, Read image, Read other, Points& points) {
    const Lanes value = image(i);
    // Four pixels of the ring rule out nearly all candidates.
    const Lanes left = image(i - 2), right = image(i + 2), above = image(i - 2 * Plane::down),
                below = image(i + 2 * Plane::down);
    const Lanes most =
        max(value - max(max(left, right), max(above, below)), min(min(left, right), min(above, below)) - value);
    if (!any(most > all(least_height))) return;

    const Range ring = range_of_ring(i, image);
    const Lanes height = max(value - ring.high, ring.low - value);
    const Lanes stands_out = height > all(least_height);
    if (!any(stands_out)) return;

    const Lanes is_bright = value > ring.high;
    Lanes is_peak = stands_out;
    for (const int step : {1, Plane::down - 1, Plane::down, Plane::down + 1}) {
        // Of equal pixels, the first one counts.
        is_peak &= is_bright ? (value > image(i - step)) & (value >= image(i + step))
                             : (value < image(i - step)) & (value <= image(i + step));
    }
    const Range nearby = range_3x3(i, other);
    const Lanes shortfall = is_bright ? value - nearby.high : nearby.low - value;
    points.found |= is_peak;
    points.unmatched |= is_peak & (shortfall > max(all(least_height), height - height / 3));
}

Points find_points(int i, int channels, const std::array<Plane, 4>& image, const std::array<Plane, 4>& other) {
    Points points;
    for (int c = 0; c < channels; ++c) {
        const auto channel = [c](const auto& planes) { return [&planes, c](int j) { return planes[c][j]; }; };
        find_in_channel(i, channel(image), channel(other), points);
    }
    // On a busy texture, a point may stand out by its hue alone. Halving keeps the difference within range.
    for (const int c : {0, 2}) {
        const auto hue = [c](const auto& planes) {
            return [&planes, c](int j) { return (planes[c][j] - planes[1][j]) >> 1; };
        };
        find_in_channel(i, hue(image), hue(other), points);
    }
    return points;
}

bool may_be_unmatched(const Tile& tile, int i) {
    if (!any(tile.error[i] > all(least_height))) return false;
    const auto half_change = [&](int c) { return (tile.actual[c][i] - tile.expected[c][i]) >> 1; };
    const Lanes hue_change = max(abs(half_change(0) - half_change(1)), abs(half_change(2) - half_change(1)));
    return any(max(tile.excess[i], hue_change) >= all(least_height));
}

// The shares must stay below 1 for the rule to fail anything, so they grow more slowly than the tolerance.
double limit_for(double share, int points, const Settings& settings) {
    return std::sqrt(settings.tolerance) * share * points + settings.tolerance * spare_points * settings.size_factor();
}

template <class Report>
void for_failing_cells(Raster<Cell>& cells, const Settings& settings, Report report) {
    const auto count = [](const Cell& cell) {
        return glm::ivec4(cell.points.expected, cell.points.actual, cell.points.lost, cell.points.gained);
    };
    const auto fails = [&](glm::ivec4 total, int) {
        const auto [expected, actual, lost, gained] = std::array{total[0], total[1], total[2], total[3]};
        return lost + gained > limit_for(unmatched_share, expected + actual, settings) ||
               std::abs(lost - gained) > limit_for(net_share, std::max(expected, actual), settings);
    };
    judge_squares(cells, count, fails, report);
}

}  // namespace

void gather_points(const Tile& tile, Raster<Cell>& cells, Counting counting) {
    if (counting == Counting::changed && tile.largest_error <= least_height) return;
    const auto is_counted = [&](int i) { return tile.counted[i]; };
    for_cells(tile, cells, [&](Cell& cell, int corner) {
        Lanes expected{}, actual{}, lost{}, gained{};
        for (int i = corner; i < corner + Cell::side * Plane::down; i += Plane::down) {
            if (counting == Counting::changed && !may_be_unmatched(tile, i)) continue;
            // Beside an ignored pixel or the image's border, the match of a point could be out of sight.
            const Lanes usable =
                tile.whole ? all(-1) : range_of_ring(i, is_counted).high & range_3x3(i, is_counted).high;
            const Points before = find_points(i, tile.channels, tile.expected, tile.actual);
            const Points after = find_points(i, tile.channels, tile.actual, tile.expected);
            expected -= before.found & usable;
            actual -= after.found & usable;
            lost -= before.unmatched & usable;
            gained -= after.unmatched & usable;
        }
        const auto total = [](Lanes counts) { return std::uint8_t(any(counts) ? sum(counts) : 0); };
        cell.points = {total(expected), total(actual), total(lost), total(gained)};
    });
}

bool points_fail(Raster<Cell>& cells, std::int64_t failed_cells, const Settings& settings) {
    std::int64_t unmatched = 0;
    for (const Cell& cell : cells.pixels()) unmatched += cell.points.lost + cell.points.gained;
    // Points that are fewer than the cells that have failed are a side effect of that change.
    if (unmatched <= failed_cells || double(unmatched) <= limit_for(0, 0, settings)) return false;
    bool fails = false;
    for_failing_cells(cells, settings, [&](const Cell&) { fails = true; });
    return fails;
}

void judge_points(Raster<Cell>& cells, const Settings& settings) {
    for_failing_cells(cells, settings, [](Cell& cell) {
        if (cell.points.lost + cell.points.gained > 0) cell.failing_points = mark::noticeable;
    });
}

}  // namespace tintype::comparing
