#include "world/import/common/polygons.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "base/vectors.hpp"

namespace tintype {
namespace {

// Projects along the axis nearest to `normal`, so that an outline with that normal runs counterclockwise.
glm::dvec2 flattened(glm::dvec3 point, glm::dvec3 normal) {
    const glm::dvec3 size = glm::abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    return {point[(axis + 1) % 3], point[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1)};
}

// A corner of the outline, to the right of a point inside it, with nothing between the two.
std::size_t corner_seen_from(glm::dvec2 point, const std::vector<glm::dvec2>& outline) {
    const std::size_t count = outline.size();
    glm::dvec2 hit(std::numeric_limits<double>::infinity(), point.y);
    std::size_t best = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const glm::dvec2 a = outline[i], b = outline[(i + 1) % count];
        if (a.y > point.y || b.y < point.y || a.y == b.y) continue;
        const double x = std::lerp(a.x, b.x, (point.y - a.y) / (b.y - a.y));
        if (x < point.x || x >= hit.x) continue;
        hit.x = x;
        best = a.y == point.y || (a.x > b.x && b.y != point.y) ? i : (i + 1) % count;
    }
    // Corners may stand before that edge's end, and earlier bridges have doubled some.
    const glm::dvec2 end = outline[best];
    const double side = end.y < point.y ? -1 : 1;
    std::optional<std::pair<double, double>> least;
    for (std::size_t i = 0; i < count; ++i) {
        const glm::dvec2 before = outline[(i + count - 1) % count], at = outline[i], after = outline[(i + 1) % count];
        const bool is_between = at.x > point.x && at.x <= end.x && side * (at.y - point.y) >= 0 &&
                                side * left_turn(hit, end, at) >= 0 && side * left_turn(end, point, at) >= 0;
        const int inner_sides = int(left_turn(before, at, point) >= 0) + int(left_turn(at, after, point) >= 0);
        const std::pair order(std::abs(at.y - point.y) / (at.x - point.x), at.x);
        if ((at != end && !is_between) || inner_sides < (left_turn(before, at, after) > 0 ? 2 : 1) ||
            (least && order >= *least))
            continue;
        least = order;
        best = i;
    }
    return best;
}

}  // namespace

glm::dvec3 polygon_normal(std::span<const glm::dvec3> outline) {
    glm::dvec3 sum(0);
    for (std::size_t i = 2; i < outline.size(); ++i)
        sum += glm::cross(outline[i - 1] - outline[0], outline[i] - outline[0]);
    return sum;
}

// Eberly, "Triangulation by Ear Clipping", 2002. Holes are joined from right to left, each by its rightmost corner.
std::vector<std::uint32_t> bridge_holes(std::span<const glm::dvec3> points,
                                        std::vector<std::vector<std::uint32_t>> rings) {
    using Ring = std::vector<std::uint32_t>;
    const auto normal_of = [&](const Ring& ring) {
        return polygon_normal(vector_of(ring, [&](std::uint32_t i) { return points[i]; }));
    };
    Ring outline = std::move(rings[0]);
    std::erase_if(rings, [](const Ring& ring) { return ring.size() < 3; });
    if (outline.size() < 3) return outline;
    const glm::dvec3 normal = normal_of(outline), origin = points[outline[0]];
    const auto flat = [&](std::uint32_t i) { return flattened(points[i] - origin, normal); };
    for (Ring& hole : rings) {
        if (glm::dot(normal_of(hole), normal) > 0) std::ranges::reverse(hole);
        std::ranges::rotate(hole, std::ranges::max_element(hole, {}, [&](std::uint32_t i) { return flat(i).x; }));
    }
    std::ranges::stable_sort(rings, std::greater(), [&](const Ring& hole) { return flat(hole[0]).x; });
    for (Ring& hole : rings) {
        const std::size_t end = corner_seen_from(flat(hole[0]), vector_of(outline, flat));
        hole.insert(hole.end(), {hole[0], outline[end]});
        outline.insert(outline.begin() + std::ptrdiff_t(end) + 1, hole.begin(), hole.end());
    }
    return outline;
}

double Triangulator::turn_at(std::uint32_t corner) const {
    return left_turn(points_[previous_[corner]], points_[corner], points_[next_[corner]]);
}

bool Triangulator::is_ear(std::uint32_t corner) const {
    const glm::dvec2 a = points_[previous_[corner]], b = points_[corner], c = points_[next_[corner]];
    if (a == b || b == c) return true;
    return left_turn(a, b, c) > 0 && !reflex_corners_.any_within(a, b, c);
}

void Triangulator::clip(std::uint32_t corner) {
    triangles_.insert(triangles_.end(), {previous_[corner], corner, next_[corner]});
    next_[previous_[corner]] = next_[corner];
    previous_[next_[corner]] = previous_[corner];
}

// Clipping an ear can turn only its two neighbours into ears, so no other corner is tested twice. Coincident corners
// are the exception, so all remaining corners are retried a few times.
std::uint32_t Triangulator::clip_ears(std::uint32_t& remaining) {
    constexpr int max_retries = 16;
    std::uint32_t corner = 1;
    for (std::uint32_t retries = 0, remaining_before = 0;
         remaining > 3 && remaining != remaining_before && retries < max_retries; ++retries) {
        remaining_before = remaining;
        std::set<std::uint32_t> untried;
        for (std::uint32_t i = corner; untried.size() < remaining; i = next_[i]) untried.insert(i);
        for (std::uint32_t from = corner; remaining > 3 && !untried.empty();) {
            const auto next = untried.lower_bound(from);
            from = untried.extract(next != untried.end() ? next : untried.begin()).value();
            if (!is_ear(from)) continue;
            clip(from);
            --remaining;
            corner = next_[from];
            reflex_corners_.remove(from);
            for (const std::uint32_t neighbour : {previous_[from], next_[from]}) {
                untried.insert(neighbour);
                if (turn_at(neighbour) > 0) reflex_corners_.remove(neighbour);
            }
        }
    }
    return corner;
}

// Ear clipping. A convex polygon becomes a fan around its first corner.
const std::vector<std::uint32_t>& Triangulator::split(std::span<const glm::dvec3> outline) {
    const auto count = std::uint32_t(outline.size());
    triangles_.clear();
    if (count == 3) triangles_ = {0, 1, 2};
    if (count <= 3) return triangles_;

    const glm::dvec3 normal = polygon_normal(outline);
    points_.resize(count);
    previous_.resize(count);
    next_.resize(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        points_[i] = flattened(outline[i] - outline[0], normal);
        previous_[i] = (i + count - 1) % count;
        next_[i] = (i + 1) % count;
    }
    std::vector<std::uint32_t> reflex;
    for (std::uint32_t i = 0; i < count; ++i)
        if (turn_at(i) <= 0) reflex.push_back(i);

    std::uint32_t remaining = count, corner = 1;
    if (!reflex.empty()) {
        reflex_corners_.build(points_, reflex);
        corner = clip_ears(remaining);
    }
    // An outline that crosses itself can run out of ears. What is left of it becomes a fan too.
    for (; remaining >= 3; --remaining, corner = next_[corner]) clip(corner);
    return triangles_;
}

}  // namespace tintype
