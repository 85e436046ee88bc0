#include "trace/light_tree.hpp"

#include "base/sampling.hpp"

#include <bit>

namespace tintype::trace {
namespace {

struct Angle {
    float cos, sin;

    static Angle of_cosine(float cosine) { return {cosine, safe_sqrt(1 - cosine * cosine)}; }

    // The difference, or 0 if that is negative.
    Angle less(Angle other) const {
        return cos > other.cos ? Angle{1, 0}
                               : Angle{cos * other.cos + sin * other.sin, sin * other.cos - cos * other.sin};
    }
};

}  // namespace

LightTree::Node LightTree::Node::of(const Light& light) {
    Node node{light.position, light.radius, mean_component(light.strength),
              light.inverse_square_range > 0 ? 1 / std::sqrt(light.inverse_square_range) : infinity};
    node.is_uniform = light.kind != Light::Kind::rectangle && light.inverse_square_range == 0 && light.cone.w == 1;
    if (light.kind == Light::Kind::sphere) {
        if (const float length = glm::length(glm::vec3(light.cone)); length > 0) {
            node.axis = -glm::vec3(light.cone) / length;
            node.spread = std::acos(std::clamp(-light.cone.w / length, -1.0F, 1.0F));
        }
        return node;
    }
    const glm::vec3 normal = glm::cross(light.edge1, light.edge2);
    const bool is_triangle = light.kind == Light::Kind::triangle;
    const glm::vec3 middle = (light.edge1 + light.edge2) / (is_triangle ? 3.0F : 2.0F);
    node.centre += middle;
    node.radius =
        std::max({glm::length(middle), glm::distance(middle, light.edge1), glm::distance(middle, light.edge2)});
    node.power *= glm::length(normal) / (is_triangle ? 2 * pi : pi);
    if (is_triangle) return node;  // It may shine from both sides.
    node.axis = safe_normalize(normal);
    node.spread = 0;
    node.falloff = pi / 2;
    return node;
}

LightTree::Node LightTree::Node::around(const Node& a, const Node& b) {
    const float apart = glm::distance(a.centre, b.centre);
    Node node = a.radius > b.radius ? a : b;
    if (const float radius = (apart + a.radius + b.radius) / 2; radius > node.radius) {
        node.centre = glm::mix(a.centre, b.centre, apart > 0 ? (radius - a.radius) / apart : 0);
        node.radius = radius;
    }
    node.power = a.power + b.power;
    node.is_uniform = a.is_uniform && b.is_uniform;
    node.range = std::max(a.range, b.range);
    node.falloff = std::max(a.falloff, b.falloff);
    const auto reach = [&](const Node& child) {
        return child.spread + std::acos(std::clamp(glm::dot(child.axis, node.axis), -1.0F, 1.0F));
    };
    node.axis = safe_normalize(a.axis + b.axis);
    node.spread = node.axis == glm::vec3(0) ? pi : std::min(std::max(reach(a), reach(b)), pi);
    return node;
}

float LightTree::Node::importance(glm::vec3 position, glm::vec3 normal) const {
    const glm::vec3 offset = centre - position;
    const float squared = glm::dot(offset, offset), squared_radius = square(radius);
    if (squared <= squared_radius) return power / std::max({squared, squared_radius / 4, 1e-20F});
    const float distance = std::sqrt(squared);
    if (distance - radius > range) return 0;
    const Angle size{safe_sqrt(1 - squared_radius / squared), radius / distance};
    // Never 0, because a coat's normal may see a light that this one does not.
    const float cosine = normal == glm::vec3(0) ? 1 : glm::dot(normal, offset) / distance;
    float facing = std::max(Angle::of_cosine(cosine).less(size).cos, 0.01F);
    if (spread < pi) {
        const float leaving =
            Angle::of_cosine(-glm::dot(axis, offset) / distance).less({cos_spread, sin_spread}).less(size).cos;
        if (leaving < cos_falloff) return 0;
        facing *= leaving;
    }
    return power / squared * facing;
}

bool LightTree::Node::may_meet(const Ray& ray) const {
    const glm::vec3 offset = centre - ray.origin;
    const glm::vec3 miss = offset - ray.direction * std::clamp(glm::dot(offset, ray.direction), 0.0F, ray.far);
    return glm::dot(miss, miss) <= square(radius * 1.001F);
}

LightTree::LightTree(std::vector<Light> lights) : lights_(std::move(lights)), leaf_of_light_(lights_.size()) {
    std::vector<Node> leaves;
    leaves.reserve(lights_.size());
    for (std::uint32_t i = 0; i < lights_.size(); ++i) leaves.emplace_back(Node::of(lights_[i])).light = i;
    nodes_.reserve(2 * leaves.size());
    build(leaves, 0);
    for (Node& node : nodes_) {
        node.cos_spread = std::cos(node.spread);
        node.sin_spread = std::sin(node.spread);
        node.cos_falloff = std::max(std::cos(node.falloff), 0.0F);
    }
}

// Splits at the middle of the longest side, which keeps separate lamps apart. The median bounds the depth.
std::uint32_t LightTree::build(std::span<Node> leaves, int depth) {
    const auto index = std::uint32_t(nodes_.size());
    nodes_.push_back(leaves[0]);
    if (leaves.size() == 1) return leaf_of_light_[leaves[0].light] = index;

    Bounds box;
    for (const Node& leaf : leaves) box.add(glm::dvec3(leaf.centre));
    const glm::dvec3 size = box.size();
    const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    const auto coordinate = [axis](const Node& leaf) { return leaf.centre[axis]; };
    auto count = std::size_t(std::ranges::partition(
                                 leaves, [middle = box.centre()[axis]](float x) { return x < middle; }, coordinate)
                                 .begin() -
                             leaves.begin());
    if (count == 0 || count == leaves.size() || depth > 32) {
        count = leaves.size() / 2;
        std::ranges::nth_element(leaves, leaves.begin() + std::ptrdiff_t(count), {}, coordinate);
    }
    const std::uint32_t first = build(leaves.first(count), depth + 1), second = build(leaves.subspan(count), depth + 1);
    nodes_[index] = Node::around(nodes_[first], nodes_[second]);
    nodes_[index].second_child = second;
    nodes_[first].parent = nodes_[second].parent = index;
    return index;
}

// NaN if neither child reaches the point.
float LightTree::share_of_first(std::uint32_t parent, glm::vec3 position, glm::vec3 normal) const {
    // From afar, lights that shine all around differ only in their power.
    const Node& node = nodes_[parent];
    const glm::vec3 offset = node.centre - position;
    if (node.is_uniform && glm::dot(offset, offset) > 16 * square(node.radius))
        return nodes_[parent + 1].power / node.power;
    const float first = nodes_[parent + 1].importance(position, normal);
    return first / (first + nodes_[nodes_[parent].second_child].importance(position, normal));
}

LightTree::Choice LightTree::choose(glm::vec3 position, glm::vec3 normal, float& u) const {
    float probability = 1;
    std::uint32_t index = 0;
    // Each choice uses up digits of `u`, so a hash supplies more.
    double precise = u + pcg_hash(std::bit_cast<std::uint32_t>(u)) * 0x1p-56;
    while (nodes_[index].second_child != 0) {
        const float share = share_of_first(index, position, normal);
        if (std::isnan(share)) return {nullptr, 0};
        const bool takes_first = precise < share || share == 1;
        precise = takes_first ? precise / share : (precise - share) / (1 - double(share));
        probability *= takes_first ? share : 1 - share;
        index = takes_first ? index + 1 : nodes_[index].second_child;
    }
    u = std::min(float(precise), below_one);
    return {&lights_[nodes_[index].light], probability};
}

float LightTree::probability(const Light& light, glm::vec3 position, glm::vec3 normal) const {
    float probability = 1;
    for (std::uint32_t index = leaf_of_light_[&light - lights_.data()]; index != 0; index = nodes_[index].parent) {
        const float share = share_of_first(nodes_[index].parent, position, normal);
        probability *= index == nodes_[index].parent + 1 ? share : 1 - share;
    }
    return std::isnan(probability) ? 0 : probability;
}

}  // namespace tintype::trace
