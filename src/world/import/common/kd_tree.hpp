#pragma once

#include <glm/glm.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace tintype {

// Twice the signed area of the triangle: positive when c lies to the left of the line from a to b.
inline double left_turn(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// A k-d tree over points of the plane, from which points can be removed.
class KdTree {
public:
    // Builds the tree over the subset of `points` that `indices` selects.
    void build(std::span<const glm::dvec2> points, std::span<const std::uint32_t> indices);
    void remove(std::uint32_t index);  // Does nothing if it is not there.
    // Whether a point lies in the anticlockwise triangle or on its edges, other than at one of its corners.
    bool any_within(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) const;

private:
    // A range of nodes is a subtree, whose root is the middle one.
    struct Node {
        glm::dvec2 point;
        std::uint32_t index;
        bool is_removed = false;
        std::uint32_t remaining = 0;  // The number of points in this subtree that are not removed.
        glm::dvec2 low{0};            // The subtree's bounding box.
        glm::dvec2 high{0};
    };
    using Triangle = std::array<glm::dvec2, 3>;

    static void build_subtree(std::span<Node> subtree);
    static bool any_within(std::span<const Node> subtree, const Triangle& triangle);

    std::vector<Node> nodes_;
    std::vector<std::uint32_t> node_of_point_;
};

}  // namespace tintype
