#pragma once

#include "world/import/common/kd_tree.hpp"

#include <glm/glm.hpp>

#include <span>
#include <vector>

namespace tintype {

// The unnormalised normal. Its length is twice the polygon's area.
glm::dvec3 polygon_normal(std::span<const glm::dvec3> outline);

// Joins holes to their polygon by edges that run there and back, so that one outline remains. `rings` holds the outline
// and then the holes, as indices into `points`, and so does the result. A hole may wind either way.
std::vector<std::uint32_t> bridge_holes(std::span<const glm::dvec3> points,
                                        std::vector<std::vector<std::uint32_t>> rings);

// Splits polygons, concave ones too, into triangles of the same winding. It reuses its buffers between calls.
class Triangulator {
public:
    // Returns three indices into `outline` for each triangle. Valid until the next call.
    const std::vector<std::uint32_t>& split(std::span<const glm::dvec3> outline);

private:
    double turn_at(std::uint32_t corner) const;
    bool is_ear(std::uint32_t corner) const;
    void clip(std::uint32_t corner);
    // Returns the corner after the last one clipped, and counts down `remaining`.
    std::uint32_t clip_ears(std::uint32_t& remaining);

    std::vector<glm::dvec2> points_;
    std::vector<std::uint32_t> previous_;
    std::vector<std::uint32_t> next_;
    KdTree reflex_corners_;  // Only reflex corners can lie inside a candidate ear.
    std::vector<std::uint32_t> triangles_;
};

}  // namespace tintype
