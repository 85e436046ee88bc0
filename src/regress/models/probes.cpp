#include "regress/models/probes.hpp"

#include <set>

#include "base/vectors.hpp"

namespace tintype {

void Probes::offer(std::uint32_t old_vertex, std::uint32_t new_vertex) {
    const Mesh& mesh = *before_->primitive->mesh;
    const auto keep = [&](Best& best, double score) {
        if (score > best.score) best = {score, {old_vertex, new_vertex}};
    };
    const auto keep_for_joint = [&](std::size_t joint, double weight) {
        std::array<Best, 7>& bests = by_joint_[joint];
        for (int i = 0; i < 6 && weight >= 0.25; ++i)
            keep(bests.at(i), (i < 3 ? 1.0 : -1.0) * mesh.positions[old_vertex][i % 3]);
        keep(bests[6], weight);
    };
    if (before_->skin != nullptr)
        for_each_weight(mesh, old_vertex, keep_for_joint);
    else
        keep_for_joint(0, 1);
    by_target_.resize(mesh.targets.size());
    for (std::size_t i = 0; i < mesh.targets.size(); ++i)
        if (!mesh.targets[i].positions.empty()) keep(by_target_[i], glm::length(mesh.targets[i].positions[old_vertex]));
}

std::array<Probes::Side, 2> Probes::finish() const {
    std::set<std::array<std::uint32_t, 2>> pairs;
    const auto add = [&](const auto& bests) {
        for (const Best& best : bests)
            if (best.score > Best().score) pairs.insert(best.vertices);
    };
    for (const auto& [joint, bests] : by_joint_) add(bests);
    add(by_target_);

    const auto side = [&](const Piece& piece, std::size_t which) {
        const auto vertices = vector_of(pairs, [&](const auto& pair) { return pair.at(which); });
        const Mesh& mesh = *piece.primitive->mesh;
        const auto select = [&]<class Value>(const std::vector<Value>& values) {
            std::vector<Value> selected(values.empty() ? 0 : vertices.size());
            for (std::size_t i = 0; i < selected.size(); ++i) selected[i] = values[vertices[i]];
            return selected;
        };
        Mesh points{.topology = Topology::points,
                    .origin = mesh.origin,
                    .positions = select(mesh.positions),
                    .dual_quaternion_shares = select(mesh.dual_quaternion_shares)};
        for (const MorphTarget& target : mesh.targets) points.targets.push_back({select(target.positions)});
        for (const Influences& set : mesh.influences)
            points.influences.push_back({select(set.joints), select(set.weights)});
        points.compute_bounds();
        return Side{piece.id, std::make_shared<const Mesh>(std::move(points))};
    };
    return {side(*before_, 0), side(*after_, 1)};
}

}  // namespace tintype
