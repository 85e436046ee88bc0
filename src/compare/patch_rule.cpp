// Another driver moves an edge by less than a pixel, which gives a pixel a value that the other image has right beside
// it. Slivers and corners make exceptions, but only single ones. So a connected group of outliers is a real change.
#include "compare/rules.hpp"

namespace tintype::comparing {
namespace {

// How far outside the range a pixel must be, in levels, and how many such pixels must touch.
constexpr double outlier_excess = 12;
constexpr double outlier_pixels = 7.5;
constexpr double weak_outlier_excess = 6;
constexpr double weak_outlier_pixels = 20;

// Whether a pixel has two neighbours in `mask` at a right angle or less, which no pixel of a thin straight line has.
Lanes is_bend(const Plane& mask, int i) {
    constexpr int down = Plane::down;
    constexpr std::array ring{1, down + 1, down, down - 1, -1, -down - 1, -down, -down + 1};
    Lanes bend{};
    for (int k = 0; k < 8; ++k) bend |= mask[i + ring[k]] & (mask[i + ring[(k + 1) % 8]] | mask[i + ring[(k + 2) % 8]]);
    return bend;
}

// Masks that tell how the 3x3 pixels around each pixel changed together.
struct NeighbourChanges {
    // No neighbour changed in the other direction. A shift or another mip level brightens some and darkens others.
    Lanes one_sided{};
    // All changed strongly in one direction. No shift does that, even among thin lines, where nothing is an outlier.
    Lanes block{};
};

NeighbourChanges neighbour_changes(const Tile& tile, int i, Lanes block_limit) {
    const Lanes slack = max(all(rounding), tile.error[i] >> 2);
    NeighbourChanges changes;
    for (int c = 0; c < tile.channels; ++c) {
        const auto rise = [&](int j) { return tile.actual[c][j] - tile.expected[c][j]; };
        const auto [low, high] = range_3x3(i, rise);
        changes.one_sided |= (abs(rise(i)) == tile.error[i]) & ((low > -slack) | (high < slack));
        changes.block |= max(low, -high) > block_limit;
    }
    return changes;
}

// Flood-fills the pixels that have the flag `member`, and fails a group once over `limit` of it have the flag `weight`.
// The fill stops there, to bound its memory. The rest of the group fails later, because it touches a failed pixel.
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
    bool is_open(std::uint8_t marks) const { return (marks & (member_ | mark::failed)) == member_; }

    void follow(glm::ivec2 seed) {
        members_.clear();
        std::int64_t weight = 0;
        bool touches_patch = false;
        const auto visit = [&](std::uint8_t& marks, int x, int y) {
            touches_patch = touches_patch || (marks & mark::failed);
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
            evidence_.marks.at(pixel.x, pixel.y) |= mark::failed;
            evidence_.cells.at(pixel.x / Cell::side, pixel.y / Cell::side).marks |= mark::failed;
        }
    }

    Evidence& evidence_;
    std::uint8_t member_;
    std::uint8_t weight_;
    double limit_;
    std::vector<glm::ivec2> members_;
};

}  // namespace

bool gather_patches(Tile& tile, const Settings& settings) {
    const Lanes weak = levels(weak_outlier_excess * settings.tolerance);
    const Lanes strong = levels(outlier_excess * settings.tolerance);
    if (tile.largest_error <= weak[0]) return false;

    // Depths and normals change so fast at a silhouette that any shift makes weak outliers there.
    const Lanes is_color = all(settings.content == Content::color ? -1 : 0);

    Plane& is_outlier = tile.scratch[0];
    Plane& one_sided = tile.scratch[1];
    Plane& block_centres = tile.scratch[2];
    Lanes blocks{};
    for_lanes(1, [&](int i) {
        const NeighbourChanges changes =
            any(tile.error[i] > weak) ? neighbour_changes(tile, i, strong) : NeighbourChanges{};
        is_outlier.set(i, tile.excess[i] > strong);
        one_sided.set(i, changes.one_sided);
        block_centres.set(i, changes.block);
        blocks -= changes.block;
    });

    for_lanes(0, [&](int i) {
        const Lanes excess = tile.excess[i];
        if (!any(excess > weak)) return;
        // A thin line can gain or lose a sample along its whole length: from a fifth to a half of its contrast.
        const Lanes below_coverage = (excess < tile.contrast[i] / 5) & is_color;
        const Lanes beyond_coverage = excess - (tile.contrast[i] >> 1) > weak;
        tile.add_marks(i, (excess > weak) & (below_coverage | beyond_coverage) & one_sided[i], mark::weak_outlier);
        tile.add_marks(i, is_outlier[i], mark::outlier);
        tile.add_marks(i, is_outlier[i] & ((beyond_coverage & one_sided[i]) | is_bend(is_outlier, i)),
                       mark::counted_outlier);
    });

    if (!any(blocks)) return false;
    const auto is_centre = [&](int i) { return block_centres[i]; };
    for_lanes(0, [&](int i) { tile.add_marks(i, range_3x3(i, is_centre).low, mark::failed); });
    return sum(blocks) > Plane::width * Plane::height / 4;
}

void judge_patches(Evidence& evidence, const Settings& settings) {
    const double leniency = settings.tolerance * settings.size_factor();
    PatchFinder(evidence, mark::outlier, mark::counted_outlier, outlier_pixels * leniency).run();
    PatchFinder(evidence, mark::weak_outlier, mark::weak_outlier, weak_outlier_pixels * leniency).run();
}

}  // namespace tintype::comparing
