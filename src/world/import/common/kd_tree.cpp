#include "world/import/common/kd_tree.hpp"

#include <algorithm>
#include <utility>

namespace tintype {
namespace {

constexpr std::uint32_t no_node = ~0U;

}  // namespace

void KdTree::build(std::span<const glm::dvec2> points, std::span<const std::uint32_t> indices) {
    nodes_.clear();
    for (const std::uint32_t index : indices) nodes_.push_back({points[index], index});
    build_subtree(nodes_);
    node_of_point_.assign(points.size(), no_node);
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) node_of_point_[nodes_[i].index] = i;
}

void KdTree::build_subtree(std::span<Node> subtree) {
    if (subtree.empty()) return;
    glm::dvec2 low = subtree[0].point, high = low;
    for (const Node& node : subtree) {
        low = glm::min(low, node.point);
        high = glm::max(high, node.point);
    }
    const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
    const std::size_t middle = subtree.size() / 2;
    std::ranges::nth_element(subtree, subtree.begin() + std::ptrdiff_t(middle), {},
                             [axis](const Node& node) { return node.point[axis]; });
    Node& root = subtree[middle];
    root.remaining = std::uint32_t(subtree.size());
    root.low = low;
    root.high = high;
    build_subtree(subtree.first(middle));
    build_subtree(subtree.subspan(middle + 1));
}

void KdTree::remove(std::uint32_t index) {
    if (node_of_point_[index] == no_node) return;
    const Node* removed = &nodes_[std::exchange(node_of_point_[index], no_node)];
    for (std::span<Node> subtree = nodes_;;) {
        const std::size_t middle = subtree.size() / 2;
        Node& root = subtree[middle];
        --root.remaining;
        if (&root == removed) {
            root.is_removed = true;
            return;
        }
        subtree = removed < &root ? subtree.first(middle) : subtree.subspan(middle + 1);
    }
}

bool KdTree::any_within(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) const {
    return any_within(nodes_, {a, b, c});
}

bool KdTree::any_within(std::span<const Node> subtree, const Triangle& triangle) {
    const std::size_t middle = subtree.size() / 2;
    if (subtree.empty() || subtree[middle].remaining == 0) return false;
    const Node& root = subtree[middle];
    const auto& [a, b, c] = triangle;
    if (glm::any(glm::lessThan(root.high, glm::min(a, glm::min(b, c)))) ||
        glm::any(glm::greaterThan(root.low, glm::max(a, glm::max(b, c)))))
        return false;

    // A polygon is joined to its holes by bridge edges that run both ways, so some of its corners coincide.
    bool contains_root = !root.is_removed && root.point != a && root.point != b && root.point != c;
    for (int i = 0; i < 3; ++i) {
        const glm::dvec2 from = triangle[i], to = triangle[(i + 1) % 3];
        const glm::dvec2 innermost(to.y < from.y ? root.high.x : root.low.x, to.x > from.x ? root.high.y : root.low.y);
        if (left_turn(from, to, innermost) < 0) return false;
        contains_root = contains_root && left_turn(from, to, root.point) >= 0;
    }
    return contains_root || any_within(subtree.first(middle), triangle) ||
           any_within(subtree.subspan(middle + 1), triangle);
}

}  // namespace tintype
