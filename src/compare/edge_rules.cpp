// On another driver any one edge pixel may harden, soften or flip, but most stay, and about as many change in each
// direction. Lost anti-aliasing, another filter, a blur or a move changes a great many in the same direction.
#include "compare/rules.hpp"
#include "compare/squares.hpp"

namespace tintype::comparing {
namespace {

constexpr double least_hardening = 4;    // In levels, on top of a quarter of the edge's height.
constexpr double sharpness_ratio = 1.8;  // Of the edges that hardened to those that softened, or the reverse.
constexpr int sharpness_prior = 38;      // Added to the smaller count, so that a few edges prove nothing.

constexpr int least_move = 12 * level;
// Of the edges along both axes, because a nearly horizontal edge that rises a little also moves far sideways.
constexpr double moved_share = 0.33;
constexpr double separate_share = 0.2;  // The same, when a straight run counts as its two ends.
constexpr double moved_pixels = 20;

// A single edge gives more counts in a larger square, so beyond 256 pixels the limits grow with the side.
double length_factor(int side) {
    return std::max(1.0, side / 256.0);
}

// How far each pixel is from the next along an axis, in the channel where that is furthest.
void find_steps(const Tile& tile, const std::array<Plane, 4>& image, int along, Plane& steps) {
    for_lanes(Plane::halo - 1, [&](int i) {
        Lanes step{};
        for (int c = 0; c < tile.channels; ++c) step = max(step, abs(image[c][i + along] - image[c][i]));
        steps.set(i, step & tile.counted[i] & tile.counted[i + along]);
    });
}

// Counts the marked pixels of a cell, except those inside a straight run. All pixels of an axis-aligned or diagonal
// edge flip together, so they are not independent evidence.
int count_separate(const Plane& events, int corner, int along) {
    const int across = Plane::down + 1 - along;
    return -sum_over_cell(corner, [&](int i) {
        Lanes inside{};
        for (const int step : {across, across - along, across + along}) inside |= events[i - step] & events[i + step];
        return events[i] & ~inside;
    });
}

// The steps of both images along one axis, and two masks for the pixels that changed in each direction.
struct Axis {
    int along;
    Plane& expected_steps;
    Plane& actual_steps;
    Plane& one_way;
    Plane& other_way;
};

void gather_sharpness(Tile& tile, Raster<Cell>& cells, const Axis& axis, Lanes least_gain) {
    const int along = axis.along;
    for_lanes(1, [&](int i) {
        // Filtering spreads an edge over several steps; a hard edge is one step that is much larger than those beside
        // it.
        const auto hardness = [&](const Plane& steps) {
            return max(steps[i] - max(steps[i - along], steps[i + along]), Lanes{});
        };
        const Lanes gain = hardness(axis.actual_steps) - hardness(axis.expected_steps);
        const Lanes least = least_gain + (max(axis.expected_steps[i], axis.actual_steps[i]) >> 2);
        axis.one_way.set(i, gain > least);
        axis.other_way.set(i, -gain > least);
    });
    for_cells(tile, cells, [&](Cell& cell, int corner) {
        if (!any_in_cell(corner, [&](int i) { return axis.one_way[i] | axis.other_way[i]; })) return;
        cell.harder += std::uint8_t(count_separate(axis.one_way, corner, along));
        cell.softer += std::uint8_t(count_separate(axis.other_way, corner, along));
    });
    for_lanes(0, [&](int i) {
        const Lanes beside = axis.one_way[i] | axis.other_way[i] | axis.one_way[i - along] | axis.other_way[i - along];
        tile.add_marks(i, beside & (tile.error[i] > 0), mark::sharpness_changed);
    });
}

// Whether pixels are what the expected image has one step back, and the expected pixels are now one step on.
Lanes moved_by(const Tile& tile, int i, int step) {
    Lanes mismatch{};
    for (int c = 0; c < tile.channels; ++c) {
        mismatch = max(mismatch, abs(tile.actual[c][i] - tile.expected[c][i - step]));
        mismatch = max(mismatch, abs(tile.actual[c][i + step] - tile.expected[c][i]));
    }
    return (mismatch < tile.error[i] >> 1) & tile.counted[i - step] & tile.counted[i + step];
}

// Marks the pixels that changed a lot, but not those of lines one pixel wide: drivers draw these up to a pixel apart.
void find_movable(const Tile& tile, Plane& movable) {
    for_lanes(1, [&](int i) {
        const Lanes changed = tile.error[i] > all(least_move);
        Lanes ridge{};
        for (int c = 0; c < tile.channels && any(changed); ++c) {
            for (const Plane* image : {&tile.expected[c], &tile.actual[c]}) {
                for (const int step : {1, Plane::down}) {
                    const Lanes before = (*image)[i] - (*image)[i - step];
                    const Lanes after = (*image)[i] - (*image)[i + step];
                    ridge = max(ridge, max(min(before, after), -max(before, after)));
                }
            }
        }
        movable.set(i, changed & (ridge < tile.error[i] >> 1));
    });
}

void gather_motion(Tile& tile, Raster<Cell>& cells, const Axis& axis, const Plane& movable) {
    const auto changed = [&](int i) { return movable[i]; };
    for_lanes(1, [&](int i) {
        const bool worth_trying = any(changed(i));
        axis.one_way.set(i, worth_trying ? changed(i) & moved_by(tile, i, axis.along) : Lanes{});
        axis.other_way.set(i, worth_trying ? changed(i) & moved_by(tile, i, -axis.along) : Lanes{});
    });
    for_cells(tile, cells, [&](Cell& cell, int corner) {
        if (!any_in_cell(corner, [&](int i) { return tile.error[i] > all(least_move); })) return;
        const auto edges = [&](int i) {
            return (axis.expected_steps[i] > all(least_move)) + (axis.actual_steps[i] > all(least_move));
        };
        cell.motion[axis.along == 1 ? 0 : 1] = {
            .net = std::int8_t(sum_over_cell(corner, [&](int i) { return axis.other_way[i] - axis.one_way[i]; })),
            .separate = std::int8_t(count_separate(axis.one_way, corner, axis.along) -
                                    count_separate(axis.other_way, corner, axis.along)),
            .edges = std::uint8_t(-sum_over_cell(corner, edges)),
        };
    });
}

}  // namespace

void gather_edges(Tile& tile, Raster<Cell>& cells, const Settings& settings) {
    // A large image magnifies its textures, and filtering in 8 bits then leaves many small steps.
    const Lanes least_gain = levels(least_hardening * settings.size_factor() * settings.size_factor());
    // One pixel's error can change a step and the one beside it by twice as much each.
    if (4 * std::int64_t{tile.largest_error} <= least_gain[0]) return;
    const bool may_have_moved = tile.largest_error > least_move;
    Plane& movable = tile.scratch[4];
    if (may_have_moved) find_movable(tile, movable);
    for (const int along : {1, Plane::down}) {
        const Axis axis{along, tile.scratch[0], tile.scratch[1], tile.scratch[2], tile.scratch[3]};
        find_steps(tile, tile.expected, along, axis.expected_steps);
        find_steps(tile, tile.actual, along, axis.actual_steps);
        gather_sharpness(tile, cells, axis, least_gain);
        if (may_have_moved) gather_motion(tile, cells, axis, movable);
    }
}

void judge_motion(Raster<Cell>& cells, const Settings& settings) {
    for (int axis = 0; axis < 2; ++axis) {
        const auto count = [axis](const Cell& cell) {
            return glm::ivec3(cell.motion[axis].net, cell.motion[axis].separate,
                              cell.motion[0].edges + cell.motion[1].edges);
        };
        const auto fails = [&](glm::ivec3 total, int side) {
            const double edges = total[2] / 2.0;
            return std::abs(total[0]) > settings.tolerance * moved_share * edges &&
                   std::abs(total[1]) >
                       settings.tolerance * std::max(moved_pixels * settings.size_factor() * length_factor(side),
                                                     separate_share * edges);
        };
        judge_squares(cells, count, fails, [](Cell& cell) { cell.failing_moved = mark::noticeable; });
    }
}

void judge_sharpness(Raster<Cell>& cells, const Settings& settings) {
    const double prior = sharpness_prior * settings.size_factor();
    const auto count = [](const Cell& cell) { return glm::ivec2(cell.harder, cell.softer); };
    const auto fails = [&](glm::ivec2 total, int side) {
        const auto [fewer, more] = std::minmax(total[0], total[1]);
        return more >
               settings.tolerance * sharpness_ratio * settings.size_factor() * (fewer + prior * length_factor(side));
    };
    judge_squares(cells, count, fails, [](Cell& cell) { cell.failing_sharpness = mark::sharpness_changed; });
}

}  // namespace tintype::comparing
