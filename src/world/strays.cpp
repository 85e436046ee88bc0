#include "world/strays.hpp"

#include "base/vectors.hpp"

#include <algorithm>

namespace tintype {
namespace {

glm::dvec3 world_position(const MeshInstance& instance, std::size_t vertex) {
    return transform_point(instance.transform, instance.mesh->positions[vertex]);
}

double median_of(const std::vector<glm::dvec3>& points, const auto& measure) {
    std::vector<double> values = vector_of(points, measure);
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

// The sphere that holds about half of the vertices.
Bulk core_of(std::span<const MeshInstance> instances, std::size_t total) {
    constexpr std::size_t most_samples = 1000;
    const std::size_t step = (total / most_samples) | 1;
    std::vector<glm::dvec3> samples;
    std::size_t vertex = 0;
    for (const MeshInstance& instance : instances) {
        for (; vertex < instance.mesh->positions.size(); vertex += step)
            samples.push_back(world_position(instance, vertex));
        vertex -= instance.mesh->positions.size();
    }
    Bulk core{};
    for (int axis = 0; axis < 3; ++axis)
        core.centre[axis] = median_of(samples, [&](glm::dvec3 point) { return point[axis]; });
    core.radius = median_of(samples, [&](glm::dvec3 point) { return glm::distance(point, core.centre); });
    return core;
}

// What lies far away may be a floor or a second object. It is stray only if it is a triangle or two that would hardly
// show, or a tiny share of the model.
bool are_strays(std::span<const MeshInstance> instances, const Bulk& bulk, std::size_t total, double distance) {
    double inner_area = 0, outer_area = 0;
    for (const MeshInstance& instance : instances) {
        for (std::size_t i = 0; i < instance.mesh->triangle_count(); ++i) {
            const auto [a, b, c] = instance.mesh->triangle(i);
            const glm::dvec3 p = world_position(instance, a), q = world_position(instance, b),
                             r = world_position(instance, c);
            (bulk.contains(p) && bulk.contains(q) && bulk.contains(r) ? inner_area : outer_area) +=
                glm::length(glm::cross(q - p, r - p)) / 2;
        }
    }
    return (bulk.strays <= 6 && total >= bulk.strays + 8 && std::sqrt(outer_area) < distance / 10) ||
           (bulk.strays <= total / 100 && outer_area <= inner_area / 100);
}

}  // namespace

std::optional<Bulk> find_bulk(std::span<const MeshInstance> instances) {
    // Vertices are counted in shells, each a quarter of an octave wider than the last. Strays lie beyond a gap.
    constexpr int shells_per_octave = 4, gap = 10;
    std::size_t total = 0;
    Bounds bounds;
    for (const MeshInstance& instance : instances) {
        if (instance.copies) return std::nullopt;
        total += instance.mesh->positions.size();
        bounds.add(instance.bounds);
    }
    if (total == 0) return std::nullopt;
    const Bulk core = core_of(instances, total);
    const auto radius_of = [&](int shell) { return core.radius * std::exp2(double(shell) / shells_per_octave); };
    if (core.radius == 0 || bounds.diagonal() < radius_of(gap)) return std::nullopt;

    std::map<int, std::size_t> shells{{0, 0}};
    for (const MeshInstance& instance : instances)
        for (std::size_t i = 0; i < instance.mesh->positions.size(); ++i)
            if (const double ratio = glm::distance(world_position(instance, i), core.centre) / core.radius; ratio > 1)
                ++shells[int(std::min(std::ceil(std::log2(ratio) * shells_per_octave), 1e4))];
    std::optional<Bulk> bulk;
    std::size_t outside = 0;
    for (auto shell = shells.rbegin(), inner = std::next(shell); inner != shells.rend(); shell = inner++) {
        outside += shell->second;
        if (shell->first - inner->first <= gap) continue;
        const Bulk candidate{core.centre, radius_of(inner->first + 1), outside};
        if (!are_strays(instances, candidate, total, radius_of(shells.rbegin()->first))) break;
        bulk = candidate;
    }
    return bulk;
}

}  // namespace tintype
