// Another driver moves an edge by less than a pixel, which gives a pixel a value that the other image has right beside
// it. The exceptions, at slivers and corners, stand alone. Pixels that have no such match, and touch, are a real thing.
#include "compare/rules.hpp"

namespace tintype::comparing {
namespace {

// In levels, and in pixels that touch. A faint patch must be larger, because a driver's choice of mip level makes some.
constexpr double foreign_excess = 12;
constexpr double foreign_pixels = 6.5;
constexpr double faint_excess = 6;
constexpr double faint_pixels = 20;
constexpr double block_error = 12;

// Whether a pixel has two neighbours in `mask` that are not in line with it.
Lanes is_bend(const Plane& mask, int i) {
    Lanes directions{};
    for (const int step : {1, Plane::down - 1, Plane::down, Plane::down + 1}) {
        directions -= mask[i - step] | mask[i + step];
    }
    return directions > 1;
}

// A shift, or another mip level, gives to one pixel what it takes from the next. A change of colour does not.
Lanes is_one_sided(const Tile& tile, int i) {
    Lanes one_sided{};
    for (int c = 0; c < tile.channels; ++c) {
        const auto rise = [&](int j) { return tile.actual[c][j] - tile.expected[c][j]; };
        const Lanes against = rise(i) > 0 ? -fold_3x3(i, rise, min) : fold_3x3(i, rise, max);
        one_sided |= (abs(rise(i)) == tile.error[i]) & (against < all(rounding));
    }
    return one_sided;
}

// Among thin lines nearly any value has a match nearby. But no shift makes 3x3 pixels all brighter, or all darker.
void mark_blocks(Tile& tile, Lanes limit) {
    Plane& centres = tile.scratch[0];
    Lanes found{};
    for_lanes(1, [&](int i) {
        Lanes centre{};
        if (any(tile.error[i] > limit)) {
            for (int c = 0; c < tile.channels; ++c) {
                const auto rise = [&](int j) { return tile.actual[c][j] - tile.expected[c][j]; };
                centre |= (fold_3x3(i, rise, min) > limit) | (fold_3x3(i, rise, max) < -limit);
            }
        }
        centres.set(i, centre);
        found |= centre;
    });
    if (!any(found)) return;
    for_lanes(0, [&](int i) {
        tile.add_marks(i,
                       fold_3x3(
                           i, [&](int j) { return centres[j]; }, min),
                       mark::outright);
    });
}

// Follows the pixels with the mark `member` from each seed, and fails them once over `limit` have the mark `weight`.
// It stops there, so its memory is bounded: the rest of the patch fails later, by touching what has failed.
class PatchFinder {
public:
    PatchFinder(Evidence& evidence, std::uint8_t member, std::uint8_t weight, double limit)
        : evidence_(evidence), member_(member), weight_(weight), limit_(limit) {}

    void run() {
        for_each_in(evidence_.cells, bounds_of(evidence_.cells), [&](const Cell& cell, int cell_x, int cell_y) {
            if (!(cell.marks & member_)) return;
            for_each_in(evidence_.marks, pixels_of_cell(cell_x, cell_y), [&](std::uint8_t marks, int x, int y) {
                if (is_open(marks)) follow({x, y});
            });
        });
    }

private:
    bool is_open(std::uint8_t marks) const { return (marks & (member_ | mark::outright)) == member_; }

    void follow(glm::ivec2 seed) {
        members_.clear();
        std::int64_t weight = 0;
        bool touches_patch = false;
        const auto visit = [&](std::uint8_t& marks, int x, int y) {
            touches_patch = touches_patch || (marks & mark::outright);
            if (!is_open(marks)) return;
            weight += (marks & weight_) ? 1 : 0;
            marks &= std::uint8_t(~member_);
            members_.emplace_back(x, y);
        };
        const auto fails = [&] { return touches_patch || double(weight) > limit_; };

        visit(evidence_.marks.at(seed.x, seed.y), seed.x, seed.y);
        for (std::size_t next = 0; next < members_.size() && !fails(); ++next) {
            for_each_in(evidence_.marks, {members_[next].x - 1, members_[next].y - 1, 3, 3}, visit);
        }
        if (!fails()) return;
        for (const glm::ivec2 pixel : members_) {
            evidence_.marks.at(pixel.x, pixel.y) |= mark::outright;
            evidence_.cells.at(pixel.x / Cell::side, pixel.y / Cell::side).marks |= mark::outright;
        }
    }

    Evidence& evidence_;
    std::uint8_t member_;
    std::uint8_t weight_;
    double limit_;
    std::vector<glm::ivec2> members_;
};

}  // namespace

void gather_patches(Tile& tile, const Scope& scope) {
    const Lanes faint = levels(faint_excess * scope.tolerance);
    const Lanes foreign = levels(foreign_excess * scope.tolerance);
    if (tile.largest_error <= faint[0]) return;

    Plane& is_foreign = tile.scratch[0];
    for_lanes(1, [&](int i) { is_foreign.set(i, tile.excess[i] > foreign); });
    for_lanes(0, [&](int i) {
        const Lanes excess = tile.excess[i];
        if (!any(excess > faint)) return;
        // A thin line at 45 degrees can gain or lose a sample of coverage along its whole length.
        const Lanes beyond_coverage = excess - (tile.contrast[i] >> 1) > faint;
        const Lanes below_coverage = excess < tile.contrast[i] / 5;
        tile.add_marks(i, (excess > faint) & (beyond_coverage | below_coverage) & is_one_sided(tile, i), mark::faint);
        tile.add_marks(i, is_foreign[i], mark::foreign);
        tile.add_marks(i, is_foreign[i] & (beyond_coverage | is_bend(is_foreign, i)), mark::weighty);
    });
    mark_blocks(tile, levels(block_error * scope.tolerance));
}

void judge_patches(Evidence& evidence, const Scope& scope) {
    PatchFinder(evidence, mark::foreign, mark::weighty, foreign_pixels * scope.tolerance).run();
    PatchFinder(evidence, mark::faint, mark::faint, faint_pixels * scope.tolerance).run();
}

}  // namespace tintype::comparing
