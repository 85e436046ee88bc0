#include "trace/photon_map.hpp"

#include "base/parallel.hpp"

#include <array>
#include <span>

namespace tintype::trace {
namespace {

constexpr std::uint32_t leaf_size = 8;
constexpr std::size_t neighbour_count = 40;

float squared_distance(glm::vec3 a, glm::vec3 b) {
    return glm::dot(a - b, a - b);
}

}  // namespace

// A max-heap of the least squared distances so far.
struct PhotonMap::Neighbours {
    std::array<float, neighbour_count> heap{};

    Neighbours() { heap.fill(infinity); }
    float farthest() const { return heap[0]; }
    void offer(float squared) {
        if (squared >= farthest()) return;
        std::ranges::pop_heap(heap);
        heap.back() = squared;
        std::ranges::push_heap(heap);
    }
};

PhotonMap::PhotonMap(std::vector<Photon> photons) : photons_(std::move(photons)) {
    if (photons_.size() < neighbour_count) photons_.clear();
    if (photons_.empty()) return;
    build(0, std::uint32_t(photons_.size()));
    // The photons of a leaf lie so close that one search serves them all.
    parallel_for(int(nodes_.size()), 1024, [&](int begin, int end) {
        for (const Node& node : std::span(nodes_).subspan(begin, end - begin)) {
            if (node.second_child != 0) continue;
            Neighbours neighbours;
            find_neighbours(0, (node.low + node.high) / 2.0F, neighbours);
            for (Photon& photon : std::span(photons_).subspan(node.first, node.count))
                photon.radius = std::max(std::sqrt(neighbours.farthest()), 100 * photon.rounding);
        }
    });
    fit_boxes();
}

void PhotonMap::build(std::uint32_t first, std::uint32_t count) {
    const std::span photons = std::span(photons_).subspan(first, count);
    Node node{.first = first, .count = count};
    for (const Photon& photon : photons) {
        node.low = glm::min(node.low, photon.position);
        node.high = glm::max(node.high, photon.position);
    }
    const std::size_t index = nodes_.size();
    nodes_.push_back(node);
    if (count <= leaf_size) return;
    const glm::vec3 size = node.high - node.low;
    const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    std::ranges::nth_element(photons, photons.begin() + count / 2, {},
                             [axis](const Photon& photon) { return photon.position[axis]; });
    build(first, count / 2);
    nodes_[index].second_child = std::uint32_t(nodes_.size());
    build(first + count / 2, count - count / 2);
}

void PhotonMap::find_neighbours(std::uint32_t index, glm::vec3 position, Neighbours& neighbours) const {
    const Node& node = nodes_[index];
    if (node.second_child == 0) {
        for (const Photon& photon : std::span(photons_).subspan(node.first, node.count))
            neighbours.offer(squared_distance(photon.position, position));
        return;
    }
    const auto with_gap = [&](std::uint32_t child) {
        return std::pair(squared_distance(glm::clamp(position, nodes_[child].low, nodes_[child].high), position),
                         child);
    };
    std::array children{with_gap(index + 1), with_gap(node.second_child)};
    if (children[1] < children[0]) std::swap(children[0], children[1]);
    for (const auto& [gap, child] : children)
        if (gap < neighbours.farthest()) find_neighbours(child, position, neighbours);
}

// From now on the boxes hold the photons' whole spheres.
void PhotonMap::fit_boxes() {
    for (std::size_t i = nodes_.size(); i-- > 0;) {
        Node& node = nodes_[i];
        if (node.second_child != 0) {
            node.low = glm::min(nodes_[i + 1].low, nodes_[node.second_child].low);
            node.high = glm::max(nodes_[i + 1].high, nodes_[node.second_child].high);
            continue;
        }
        for (const Photon& photon : std::span(photons_).subspan(node.first, node.count)) {
            node.low = glm::min(node.low, photon.position - photon.radius);
            node.high = glm::max(node.high, photon.position + photon.radius);
        }
    }
}

Photon PhotonMap::light_at(glm::vec3 position, glm::vec3 face) const {
    glm::vec3 sum(0);
    const Photon* strongest = nullptr;
    float largest_weight = 0;
    std::array<std::uint32_t, 40> stack{};
    for (int size = photons_.empty() ? 0 : 1; size > 0;) {
        const std::uint32_t index = stack[--size];
        const Node& node = nodes_[index];
        if (glm::clamp(position, node.low, node.high) != position) continue;
        if (node.second_child != 0) {
            stack[size++] = node.second_child;
            stack[size++] = index + 1;
            continue;
        }
        for (const Photon& photon : std::span(photons_).subspan(node.first, node.count)) {
            const glm::vec3 offset = photon.position - position;
            const float area = square(photon.radius), inside = 1 - glm::dot(offset, offset) / area;
            if (inside <= 0 || glm::dot(photon.face, face) < 0.5F) continue;
            // Silverman's biweight kernel.
            const float weight = 3 * square(inside) / (pi * area);
            sum += photon.power * weight;
            if (weight > largest_weight) std::tie(largest_weight, strongest) = std::pair(weight, &photon);
        }
    }
    return strongest != nullptr
               ? Photon{strongest->position, strongest->face, sum / pi, strongest->rounding, strongest->radius}
               : Photon{};
}

}  // namespace tintype::trace
