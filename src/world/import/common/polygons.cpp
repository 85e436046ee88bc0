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

    const glm::dvec3 normal = polygon_normal(outline), magnitude = glm::abs(normal);
    const int axis = magnitude.x > magnitude.y && magnitude.x > magnitude.z ? 0 : magnitude.y > magnitude.z ? 1 : 2;
    points_.resize(count);
    previous_.resize(count);
    next_.resize(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const glm::dvec3 offset = outline[i] - outline[0];
        points_[i] = {offset[(axis + 1) % 3], offset[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1)};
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
