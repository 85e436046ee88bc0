#include "world/model/model.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <set>

namespace tintype {

glm::dmat4 NodePose::local() const {
    if (matrix) return *matrix;
    return glm::scale(glm::translate(glm::dmat4(1), translation) * glm::mat4_cast(glm::normalize(rotation)), scale);
}

glm::dquat from_xyzw(std::span<const double> values) {
    return {values[3], values[0], values[1], values[2]};
}

// glTF 2.0, appendix C.
std::vector<double> Channel::sample(double time) const {
    const bool cubic = interpolation == Interpolation::cubic;
    const std::size_t width = values.size() / times.size() / (cubic ? 3 : 1);
    const auto entry = [&](std::size_t key, int part) {
        const auto first = values.begin() + std::ptrdiff_t((cubic ? 3 * key + part : key) * width);
        return std::vector<double>(first, first + std::ptrdiff_t(width));
    };
    const std::size_t next = std::ranges::upper_bound(times, float(time)) - times.begin();
    if (next == 0) return entry(0, 1);
    std::vector<double> value = entry(next - 1, 1);
    if (next == times.size() || interpolation == Interpolation::step) return value;

    const double span = double(times[next]) - times[next - 1];
    const double t = std::clamp((time - times[next - 1]) / span, 0.0, 1.0);
    const std::vector<double> end = entry(next, 1);
    if (!cubic && target == Target::rotation) {
        const glm::dquat rotation = glm::slerp(from_xyzw(value), from_xyzw(end), t);
        return {rotation.x, rotation.y, rotation.z, rotation.w};
    }
    const std::vector<double> out_tangent = entry(next - 1, 2), in_tangent = entry(next, 0);
    for (std::size_t i = 0; i < width; ++i) {
        value[i] = glm::mix(value[i], end[i], cubic ? t * t * (3 - 2 * t) : t);
        if (cubic) value[i] += span * t * (1 - t) * ((1 - t) * out_tangent[i] - t * in_tangent[i]);
    }
    return value;
}

double AnimationClip::duration() const {
    double end = animator.duration;
    for (const Channel& channel : channels) end = std::max<double>(end, channel.times.back());
    return end;
}

std::size_t Model::add_node(Node node, std::optional<std::size_t> parent) {
    if (scenes.empty()) scenes.emplace_back();
    (parent ? nodes[*parent].children : scenes[0].roots).push_back(nodes.size());
    nodes.push_back(std::move(node));
    return nodes.size() - 1;
}

std::vector<std::size_t> Model::depth_first_order(const std::vector<std::size_t>& roots) const {
    std::vector<std::size_t> order;
    std::vector<std::size_t> stack(roots.rbegin(), roots.rend());
    while (!stack.empty()) {
        const Node& node = nodes[order.emplace_back(stack.back())];
        stack.pop_back();
        stack.insert(stack.end(), node.children.rbegin(), node.children.rend());
    }
    return order;
}

std::size_t Model::bytes() const {
    std::size_t total = 0;
    std::set<const void*> seen;
    for (const Node& node : nodes) {
        total += sizeof(Node) + std::span(node.instances).size_bytes();
        for (const Primitive& primitive : node.primitives) {
            if (seen.insert(primitive.mesh.get()).second) total += primitive.mesh->bytes();
            if (seen.insert(primitive.material.get()).second) total += sizeof(Material);
        }
    }
    for (const AnimationClip& clip : clips) {
        total += clip.animator.bytes;
        for (const Channel& channel : clip.channels)
            total += sizeof(float) * (channel.times.size() + channel.values.size());
    }
    return total;
}

}  // namespace tintype
