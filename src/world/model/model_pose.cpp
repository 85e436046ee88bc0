#include "world/model/model_pose.hpp"

#include "base/hash.hpp"
#include "world/mesh/deformation.hpp"

#include <algorithm>
#include <utility>

namespace tintype {
namespace {

void apply_channel(NodePose& pose, Channel::Target target, std::vector<double> value) {
    switch (target) {
    case Channel::Target::translation: pose.translation = {value[0], value[1], value[2]}; break;
    case Channel::Target::rotation: pose.rotation = from_xyzw(value); break;
    case Channel::Target::scale: pose.scale = {value[0], value[1], value[2]}; break;
    case Channel::Target::weights: pose.weights = std::move(value); return;
    }
    pose.matrix.reset();
}

// A node's matrix, and the parts of it that a child needs if it does not take its parent's scale in full.
struct NodePlacement {
    glm::dmat4 matrix{1}, unscaled{1};
    glm::dvec3 scale{1};      // What `unscaled` lacks.
    glm::dvec3 inherited{1};  // The part of that which comes from its ancestors.
};

NodePlacement place_beneath(const NodePlacement& parent, NodePose pose, ScaleInheritance inheritance) {
    NodePlacement node;
    const bool is_full = inheritance == ScaleInheritance::full;
    if (!is_full) {
        node.inherited = inheritance == ScaleInheritance::none ? parent.inherited : parent.scale;
        pose.translation *= parent.scale;
        pose.scale *= node.inherited;
    }
    const glm::dmat4& base = is_full ? parent.matrix : parent.unscaled;
    node.matrix = base * pose.local();
    node.scale = std::exchange(pose.scale, glm::dvec3(1));
    node.unscaled = base * pose.local();
    return node;
}

}  // namespace

ModelPose::ModelPose(const Model& model, const AnimationClip* clip, double time)
    : model_(model), matrices_(model.nodes.size()) {
    const std::size_t count = model.nodes.size();
    std::vector<std::size_t> parents(count, count), roots;
    for (std::size_t i = 0; i < count; ++i) {
        state_.poses.push_back(model.nodes[i].rest);
        for (const std::size_t child : model.nodes[i].children) parents[child] = i;
    }
    if (clip != nullptr) {
        for (const Channel& channel : clip->channels)
            apply_channel(state_.poses[channel.node], channel.target, channel.sample(time));
        if (clip->animator.apply) clip->animator.apply(time, state_);
    }

    for (std::size_t i = 0; i < count; ++i)
        if (parents[i] == count) roots.push_back(i);
    std::vector<NodePlacement> placed(count + 1);  // The last stands for the parent of the roots.
    for (const std::size_t i : model.depth_first_order(roots)) {
        placed[i] = place_beneath(placed[parents[i]], state_.poses[i], model.nodes[i].inheritance);
        matrices_[i] = placed[i].matrix;
        if (parents[i] < count && !is_visible(parents[i])) state_.poses[i].is_visible = false;
    }
}

const MaterialPtr& ModelPose::material(const MaterialPtr& at_rest) const {
    return state_.materials.contains(at_rest.get()) ? state_.materials.at(at_rest.get()) : at_rest;
}

std::optional<Light> ModelPose::light(std::size_t node) const {
    if (!is_visible(node)) return std::nullopt;
    return state_.lights.contains(node) ? state_.lights.at(node) : model_.nodes[node].light;
}

const ModelCamera& ModelPose::camera(std::size_t index) const {
    return state_.cameras.contains(index) ? state_.cameras.at(index) : model_.cameras[index];
}

glm::dmat4 ModelPose::mesh_matrix(std::size_t node, const Mesh& mesh) const {
    const std::optional<std::size_t>& skin = model_.nodes[node].skin;
    if (!skin || mesh.influences.empty()) return matrices_[node];
    const std::optional<glm::dmat4>& to_node = model_.skins[*skin].model_to_node;
    return to_node ? matrices_[node] * *to_node : glm::dmat4(1);
}

std::vector<glm::dmat4> ModelPose::joint_matrices(std::size_t node, const Mesh& mesh) const {
    std::vector<glm::dmat4> joints;
    if (const auto& index = model_.nodes[node].skin; index && !mesh.influences.empty()) {
        const Skin& skin = model_.skins[*index];
        for (std::size_t i = 0; i < skin.joints.size(); ++i)
            joints.push_back(matrices_[skin.joints[i]] * skin.inverse_binds[i]);
    }
    return joints;
}

MeshPtr ModelPose::deform(std::size_t node, const MeshPtr& mesh, bool with_skin) const {
    const std::vector<double>& weights = state_.poses[node].weights;
    const std::vector<glm::dmat4> joints = with_skin ? joint_matrices(node, *mesh) : std::vector<glm::dmat4>();
    const bool morphs =
        !mesh->targets.empty() && std::ranges::any_of(weights, [](double weight) { return weight != 0; });
    if (!morphs && joints.empty()) return mesh;

    Mesh posed = *mesh;
    posed.targets.clear();
    apply_morph_targets(posed, mesh->targets, weights);
    if (!joints.empty()) apply_skinning(posed, joints);
    if (with_skin) posed.influences.clear();
    return finalize_mesh(std::move(posed),
                         content_hash(mesh->key + (with_skin ? "" : " at rest") + hash_of(weights) + hash_of(joints)));
}

}  // namespace tintype
