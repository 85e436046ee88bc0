#include "trace/light_tree.hpp"

#include "world/mesh/bounds.hpp"

namespace tintype::trace {
namespace {

// A node with its angles in radians.
struct Cluster {
    glm::vec3 centre{0};
    float radius = 0;
    float power = 0;
    float range = 0;
    glm::vec3 axis{0, 0, 1};
    float spread = pi;
    float falloff = 0;
    std::uint32_t light = 0;
};

Cluster cluster_of(LightKind kind, const Light& light) {
    Cluster node{light.position, light.radius, mean_component(light.strength),
                 light.inverse_square_range > 0 ? 1 / std::sqrt(light.inverse_square_range) : infinity};
    if (kind == LightKind::sphere) {
        if (const float length = glm::length(glm::vec3(light.cone)); length > 0) {
            node.axis = -glm::vec3(light.cone) / length;
            node.spread = std::acos(std::clamp(-light.cone.w / length, -1.0F, 1.0F));
        }
        return node;
    }
    const glm::vec3 normal = glm::cross(light.edge1, light.edge2);
    const bool is_triangle = kind == LightKind::triangle;
    const glm::vec3 middle = (light.edge1 + light.edge2) / (is_triangle ? 3.0F : 2.0F);
    node.centre += middle;
    node.radius =
        std::max({glm::length(middle), glm::distance(middle, light.edge1), glm::distance(middle, light.edge2)});
    node.power *= glm::length(normal) / (is_triangle ? 2 * pi : pi);
    if (light.front == 0) return node;
    node.axis = safe_normalize(normal) * light.front;
    node.spread = 0;
    node.falloff = pi / 2;
    return node;
}

Cluster merged(const Cluster& a, const Cluster& b) {
    const float apart = glm::distance(a.centre, b.centre);
    Cluster node = a.radius > b.radius ? a : b;
    if (const float radius = (apart + a.radius + b.radius) / 2; radius > node.radius) {
        node.centre = glm::mix(a.centre, b.centre, apart > 0 ? (radius - a.radius) / apart : 0);
        node.radius = radius;
    }
    node.power = a.power + b.power;
    node.range = std::max(a.range, b.range);
    node.falloff = std::max(a.falloff, b.falloff);
    const auto reach = [&](const Cluster& child) {
        return child.spread + std::acos(std::clamp(glm::dot(child.axis, node.axis), -1.0F, 1.0F));
    };
    node.axis = safe_normalize(a.axis + b.axis);
    node.spread = node.axis == glm::vec3(0) ? pi : std::min(std::max(reach(a), reach(b)), pi);
    return node;
}

// Splits at the middle of the longest side, which keeps separate lamps apart. The median bounds the depth.
std::size_t split(std::span<Cluster> leaves, int depth) {
    Bounds box;
    for (const Cluster& leaf : leaves) box.add(glm::dvec3(leaf.centre));
    const glm::dvec3 size = box.size();
    const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    const auto coordinate = [axis](const Cluster& leaf) { return leaf.centre[axis]; };
    const auto is_before = [middle = box.centre()[axis]](float x) { return x < middle; };
    const auto count = std::size_t(std::ranges::partition(leaves, is_before, coordinate).begin() - leaves.begin());
    if (count > 0 && count < leaves.size() && depth <= 32) return count;
    std::ranges::nth_element(leaves, leaves.begin() + std::ssize(leaves) / 2, {}, coordinate);
    return leaves.size() / 2;
}

Cluster build(std::vector<LightNode>& nodes, std::span<Cluster> leaves, std::uint32_t first, int depth) {
    const std::size_t index = nodes.size();
    nodes.emplace_back();
    Cluster all = leaves[0];
    std::uint32_t second_child = 0;
    if (leaves.size() > 1) {
        const auto count = std::uint32_t(split(leaves, depth));
        all = build(nodes, leaves.first(count), first, depth + 1);
        second_child = std::uint32_t(nodes.size());
        all = merged(all, build(nodes, leaves.subspan(count), first + count, depth + 1));
    }
    nodes[index] = {all.centre,
                    all.radius,
                    all.power,
                    all.range,
                    all.axis,
                    all.spread < pi ? std::cos(all.spread) : -1,
                    std::sin(all.spread),
                    std::max(std::cos(all.falloff), 0.0F),
                    first,
                    first + std::uint32_t(leaves.size()),
                    second_child};
    return all;
}

}  // namespace

LightTree::LightTree(LightKind of_kind, std::span<const Light> unsorted) : kind(of_kind), places(unsorted.size()) {
    std::vector<Cluster> leaves;
    leaves.reserve(unsorted.size());
    for (std::uint32_t i = 0; i < unsorted.size(); ++i) leaves.emplace_back(cluster_of(kind, unsorted[i])).light = i;
    nodes.reserve(2 * leaves.size());
    build(nodes, leaves, 0, 0);
    lights.reserve(leaves.size());
    for (const Cluster& leaf : leaves) {
        places[leaf.light] = std::uint32_t(lights.size());
        lights.push_back(unsorted[leaf.light]);
    }
}

}  // namespace tintype::trace
