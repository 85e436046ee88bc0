#include "compare/rules.hpp"

namespace tintype::comparing {
namespace {

// The least and the greatest of each pixel and its two neighbours in the row, leaving out those that do not count.
void find_row_ranges(const Tile& tile, const Plane& image, Plane& low, Plane& high) {
    const auto find = [&](auto read_low, auto read_high) {
        for_lanes(Plane::halo, [&](int i) {
            low.set(i, min(min(read_low(i - 1), read_low(i)), read_low(i + 1)));
            high.set(i, max(max(read_high(i - 1), read_high(i)), read_high(i + 1)));
        });
    };
    if (tile.whole) {
        const auto read = [&](int i) { return image[i]; };
        find(read, read);
    } else {
        constexpr int beyond = 2047 * level;
        find([&](int i) { return image[i] | (~tile.counted[i] & all(beyond)); },
             [&](int i) { return image[i] | (~tile.counted[i] & all(-beyond)); });
    }
}

}  // namespace

void measure_neighbourhoods(Tile& tile) {
    Plane& expected_lows = tile.scratch[0];
    Plane& expected_highs = tile.scratch[1];
    Plane& actual_lows = tile.scratch[2];
    Plane& actual_highs = tile.scratch[3];
    tile.contrast.clear();
    tile.excess.clear();
    for (int c = 0; c < tile.channels; ++c) {
        find_row_ranges(tile, tile.expected[c], expected_lows, expected_highs);
        find_row_ranges(tile, tile.actual[c], actual_lows, actual_highs);
        for_lanes(Plane::halo - 1, [&](int i) {
            const auto lowest = [i](const Plane& p) { return min(min(p[i - Plane::down], p[i]), p[i + Plane::down]); };
            const auto highest = [i](const Plane& p) { return max(max(p[i - Plane::down], p[i]), p[i + Plane::down]); };
            const Lanes expected = tile.expected[c][i];
            const Lanes actual = tile.actual[c][i];
            const Lanes expected_low = lowest(expected_lows);
            const Lanes expected_high = highest(expected_highs);
            const Lanes actual_low = lowest(actual_lows);
            const Lanes actual_high = highest(actual_highs);

            const Lanes contrast = min(expected_high - expected_low, actual_high - actual_low);
            const Lanes excess = max(max(actual - expected_high, expected_low - actual),
                                     max(expected - actual_high, actual_low - expected));
            tile.contrast.set(i, max(tile.contrast[i], contrast));
            tile.excess.set(i, max(tile.excess[i], excess & tile.counted[i]));
        });
    }
}

}  // namespace tintype::comparing
