// Another driver moves an edge by less than a pixel, which gives a pixel a value that the other image has right beside
// it. The exceptions, at slivers and corners, stand alone. Pixels that have no such match, and touch, are a real thing.
#include "compare/rules.hpp"

namespace tintype::comparing {
namespace {

// In levels, and in pixels that touch. A faint patch must be larger, and one-sided.
constexpr double foreign_excess = 12;
constexpr double foreign_pixels = 7.5;
constexpr double faint_excess = 6;
constexpr double faint_pixels = 20;

// Whether a pixel has two neighbours in `mask` at a right angle or less, which no pixel of a thin straight line has.
Lanes is_bend(const Plane& mask, int i) {
    constexpr int down = Plane::down;
    constexpr std::array ring{1, down + 1, down, down - 1, -1, -down - 1, -down, -down + 1};
    Lanes bend{};
    for (int k = 0; k < 8; ++k) bend |= mask[i + ring[k]] & (mask[i + ring[(k + 1) % 8]] | mask[i + ring[(k + 2) % 8]]);
    return bend;
}

// Masks that tell how the 3x3 pixels around each pixel changed together.
struct Company {
    // None went the other way. A shift, or another mip level, gives to one pixel what it takes from the next.
    Lanes one_sided{};
    // All went the same way, and far. No shift does that, not even among thin lines, where any value has a match.
    Lanes block{};
};

Company company_of(const Tile& tile, int i, Lanes block_limit) {
    const Lanes slack = max(all(rounding), tile.error[i] >> 2);
    Company company;
    for (int c = 0; c < tile.channels; ++c) {
        const auto rise = [&](int j) { return tile.actual[c][j] - tile.expected[c][j]; };
        const auto [low, high] = range_3x3(i, rise);
        company.one_sided |= (abs(rise(i)) == tile.error[i]) & ((low > -slack) | (high < slack));
        company.block |= max(low, -high) > block_limit;
    }
    return company;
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

bool gather_patches(Tile& tile, const Scope& scope) {
    const Lanes faint = levels(faint_excess * scope.tolerance);
    const Lanes foreign = levels(foreign_excess * scope.tolerance);
    if (tile.largest_error <= faint[0]) return false;

    // Depths and normals change so fast at an outline that any shift takes the last row a little out of range.
    const Lanes is_color = all(scope.content == Content::color ? -1 : 0);

    Plane& is_foreign = tile.scratch[0];
    Plane& one_sided = tile.scratch[1];
    Plane& block_centres = tile.scratch[2];
    Lanes blocks{};
    for_lanes(1, [&](int i) {
        const Company company = any(tile.error[i] > faint) ? company_of(tile, i, foreign) : Company{};
        is_foreign.set(i, tile.excess[i] > foreign);
        one_sided.set(i, company.one_sided);
        block_centres.set(i, company.block);
        blocks -= company.block;
    });

    for_lanes(0, [&](int i) {
        const Lanes excess = tile.excess[i];
        if (!any(excess > faint)) return;
        // A thin line can gain or lose a sample along its whole length: from a fifth to a half of its contrast.
        const Lanes below_coverage = (excess < tile.contrast[i] / 5) & is_color;
        const Lanes beyond_coverage = excess - (tile.contrast[i] >> 1) > faint;
        tile.add_marks(i, (excess > faint) & (below_coverage | beyond_coverage) & one_sided[i], mark::faint);
        tile.add_marks(i, is_foreign[i], mark::foreign);
        tile.add_marks(i, is_foreign[i] & ((beyond_coverage & one_sided[i]) | is_bend(is_foreign, i)), mark::weighty);
    });

    if (!any(blocks)) return false;
    const auto is_centre = [&](int i) { return block_centres[i]; };
    for_lanes(0, [&](int i) { tile.add_marks(i, range_3x3(i, is_centre).low, mark::outright); });
    return sum(blocks) > Plane::width * Plane::height / 4;
}

void judge_patches(Evidence& evidence, const Scope& scope) {
    const double leniency = scope.tolerance * scope.chance();
    PatchFinder(evidence, mark::foreign, mark::weighty, foreign_pixels * leniency).run();
    PatchFinder(evidence, mark::faint, mark::faint, faint_pixels * leniency).run();
}

}  // namespace tintype::comparing
