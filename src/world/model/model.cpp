#include "world/model/model.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <set>

namespace tintype {

glm::dmat4 NodePose::local() const {
    if (matrix) return *matrix;
    return glm::scale(glm::translate(glm::dmat4(1), translation) * glm::mat4_cast(glm::normalize(rotation)), scale);
}

double AnimationClip::duration() const {
    float end = 0;
    for (const Channel& channel : channels) end = std::max(end, channel.times.back());
    return end;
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
    for (const AnimationClip& clip : clips)
        for (const Channel& channel : clip.channels)
            total += sizeof(float) * (channel.times.size() + channel.values.size());
    return total;
}

}  // namespace tintype
