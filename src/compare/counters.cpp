#include "compare/counters.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <memory>

namespace tintype::comparing {
namespace {

using Gaps = Raster<int>;  // For each pixel: `ink`, or the number of the gap that it is in.
constexpr int ink = 0, unnumbered = 1, first_gap = 2;

// Strokes hold together across corners, so gaps do not.
void fill_gap(Gaps& gaps, int x, int y, int number) {
    if (x < 0 || y < 0 || x >= gaps.width() || y >= gaps.height() || gaps.at(x, y) != unnumbered) return;
    gaps.at(x, y) = number;
    for (const int step : {-1, 1}) {
        fill_gap(gaps, x + step, y, number);
        fill_gap(gaps, x, y + step, number);
    }
}

// All gaps that reach the border count as one, so two long lines that touch divide nothing.
Gaps number_gaps(const Tile& tile, const auto& is_ink) {
    Gaps gaps(tile.area.width + 2, tile.area.height + 2, unnumbered);
    for_each_in(gaps, {1, 1, tile.area.width, tile.area.height}, [&](int& gap, int x, int y) {
        if (tile.counted.row(y - 1)[x - 1] != 0 && is_ink(x - 1, y - 1)) gap = ink;
    });
    int number = first_gap;
    for_each_in(gaps, bounds_of(gaps), [&](const int& gap, int x, int y) {
        if (gap == unnumbered) fill_gap(gaps, x, y, number++);
    });
    return gaps;
}

// Whether two pixels that are paper in both images share a gap in `whole`, but not in `parts`.
bool is_divided(const Gaps& whole, const Gaps& parts) {
    std::map<int, int> part_of;
    bool divided = false;
    for_each_in(whole, bounds_of(whole), [&](int gap, int x, int y) {
        const int part = parts.at(x, y);
        if (gap != ink && part != ink) divided = divided || part_of.try_emplace(gap, part).first->second != part;
    });
    return divided;
}

}  // namespace

bool has_changed_counters(const Inputs& inputs, Rect area) {
    const auto tile = std::make_unique<Tile>();
    ErrorSums unused;
    load_tile(inputs, area, std::numeric_limits<float>::infinity(), *tile, unused);

    int channel = 0, largest = 0, middle = 0;
    for (int c = 0; c < tile->channels; ++c) {
        for (int y = 0; y < area.height; ++y) {
            for (int x = 0; x < area.width; ++x) {
                const int expected = tile->expected[c].row(y)[x], actual = tile->actual[c].row(y)[x];
                if (std::abs(actual - expected) <= largest) continue;
                channel = c;
                largest = std::abs(actual - expected);
                middle = (actual + expected) / 2;
            }
        }
    }

    // There is less ink than paper.
    const std::array planes{&tile->expected[channel], &tile->actual[channel]};
    int bright = 0;
    for (const Plane* plane : planes)
        for (int y = 0; y < area.height; ++y)
            bright += int(std::count_if(plane->row(y), plane->row(y) + area.width, [&](int v) { return v > middle; }));
    const bool ink_is_bright = bright < area.width * area.height;
    const auto gaps_of = [&](const Plane& plane) {
        return number_gaps(*tile, [&](int x, int y) { return (plane.row(y)[x] > middle) == ink_is_bright; });
    };
    const Gaps before = gaps_of(*planes[0]), after = gaps_of(*planes[1]);
    return is_divided(before, after) || is_divided(after, before);
}

}  // namespace tintype::comparing
