#include "world/import/polygons.hpp"

#include <algorithm>

namespace tintype {
namespace {

// Positive when c lies to the left of the way from a to b.
double left_turn(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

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
    return left_turn(a, b, c) > 0 && std::ranges::none_of(dents_, [&](std::uint32_t dent) {
               // A polygon reaches its holes by an edge there and back, so some of its corners coincide.
               const glm::dvec2 p = points_[dent];
               return after_[before_[dent]] == dent && p != a && p != b && p != c && left_turn(a, b, p) >= 0 &&
                      left_turn(b, c, p) >= 0 && left_turn(c, a, p) >= 0;
           });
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
    dents_.clear();
    for (std::uint32_t i = 0; i < count; ++i)
        if (turn_at(i) <= 0) dents_.push_back(i);

    // An outline that crosses itself can run out of ears. What is left of it then becomes a fan.
    bool stuck = false;
    std::uint32_t corner = 1;
    for (std::uint32_t left = count, misses = 0; left >= 3; corner = after_[corner]) {
        if (left > 3 && !stuck && !is_ear(corner)) {
            stuck = ++misses > left;
            continue;
        }
        triangles_.insert(triangles_.end(), {before_[corner], corner, after_[corner]});
        after_[before_[corner]] = after_[corner];
        before_[after_[corner]] = before_[corner];
        --left;
        misses = 0;
    }
    return triangles_;
}

}  // namespace tintype
