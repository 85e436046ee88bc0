#include "world/import/common/polygons.hpp"

#include <algorithm>
#include <set>

namespace tintype {
glm::dvec3 polygon_normal(std::span<const glm::dvec3> outline) {
    glm::dvec3 sum(0);
    for (std::size_t i = 2; i < outline.size(); ++i)
        sum += glm::cross(outline[i - 1] - outline[0], outline[i] - outline[0]);
    return sum;
}

double Triangulator::turn_at(std::uint32_t corner) const {
    return left_turn(points_[before_[corner]], points_[corner], points_[after_[corner]]);
}

bool Triangulator::is_ear(std::uint32_t corner) const {
    const glm::dvec2 a = points_[before_[corner]], b = points_[corner], c = points_[after_[corner]];
    if (a == b || b == c) return true;
    return left_turn(a, b, c) > 0 && !reflex_corners_.any_within(a, b, c);
}

void Triangulator::clip(std::uint32_t corner) {
    triangles_.insert(triangles_.end(), {before_[corner], corner, after_[corner]});
    after_[before_[corner]] = after_[corner];
    before_[after_[corner]] = before_[corner];
}

// Clipping an ear can make ears only of its two neighbours, so no other corner is tried twice. Corners that coincide
// are the exception, and for those all are tried again a few times.
std::uint32_t Triangulator::clip_ears(std::uint32_t& left) {
    constexpr int most_retries = 16;
    std::uint32_t corner = 1;
    for (std::uint32_t retries = 0, left_before = 0; left > 3 && left != left_before && retries < most_retries;
         ++retries) {
        left_before = left;
        std::set<std::uint32_t> untried;
        for (std::uint32_t i = corner; untried.size() < left; i = after_[i]) untried.insert(i);
        for (std::uint32_t from = corner; left > 3 && !untried.empty();) {
            const auto next = untried.lower_bound(from);
            from = untried.extract(next != untried.end() ? next : untried.begin()).value();
            if (!is_ear(from)) continue;
            clip(from);
            --left;
            corner = after_[from];
            reflex_corners_.remove(from);
            for (const std::uint32_t neighbour : {before_[from], after_[from]}) {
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

    const glm::dvec3 normal = polygon_normal(outline), lean = glm::abs(normal);
    const int axis = lean.x > lean.y && lean.x > lean.z ? 0 : lean.y > lean.z ? 1 : 2;
    points_.resize(count);
    before_.resize(count);
    after_.resize(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const glm::dvec3 offset = outline[i] - outline[0];
        points_[i] = {offset[(axis + 1) % 3], offset[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1)};
        before_[i] = (i + count - 1) % count;
        after_[i] = (i + 1) % count;
    }
    std::vector<std::uint32_t> reflex;
    for (std::uint32_t i = 0; i < count; ++i)
        if (turn_at(i) <= 0) reflex.push_back(i);

    std::uint32_t left = count, corner = 1;
    if (!reflex.empty()) {
        reflex_corners_.build(points_, reflex);
        corner = clip_ears(left);
    }
    // An outline that crosses itself can run out of ears. What is left of it becomes a fan too.
    for (; left >= 3; --left, corner = after_[corner]) clip(corner);
    return triangles_;
}

}  // namespace tintype
