#pragma once

#include <glm/glm.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace tintype {

// A bounding volume hierarchy over numbered boxes.
class BoxTree {
public:
    struct Box {
        glm::vec3 low, high;
    };
    struct Item {
        Box box;
        std::uint32_t number;
    };

    BoxTree() = default;
    explicit BoxTree(std::vector<Item> items);

    // Calls `visit` with the number of each box within `radius` of the point, nearer branches first, until it returns
    // true. It may shrink the radius.
    void search(glm::dvec3 point, const double& radius, const auto& visit) const {
        if (!items_.empty()) search(1, items_, point, radius, visit);
    }

private:
    static constexpr std::size_t leaf_size = 8;

    static double squared_distance(const Box& box, glm::dvec3 point) {
        const glm::dvec3 gap = glm::max(glm::max(glm::dvec3(box.low) - point, point - glm::dvec3(box.high)), 0.0);
        return glm::dot(gap, gap);
    }

    void build(std::size_t node, std::span<Item> items);

    bool search(std::size_t node, std::span<const Item> items, glm::dvec3 point, const double& radius,
                const auto& visit) const {
        if (items.size() <= leaf_size) {
            for (const Item& item : items)
                if (squared_distance(item.box, point) <= radius * radius && visit(item.number)) return true;
            return false;
        }
        const std::size_t half = items.size() / 2;
        const glm::dvec2 gaps(squared_distance(nodes_[2 * node], point), squared_distance(nodes_[2 * node + 1], point));
        const auto descend = [&](int side) {
            return gaps[side] <= radius * radius &&
                   search(2 * node + side, side == 0 ? items.first(half) : items.subspan(half), point, radius, visit);
        };
        const int nearer = gaps[1] < gaps[0] ? 1 : 0;
        return descend(nearer) || descend(1 - nearer);
    }

    std::vector<Item> items_;
    std::vector<Box> nodes_;  // Node n has the children 2n and 2n + 1, which each hold half of its items.
};

}  // namespace tintype
