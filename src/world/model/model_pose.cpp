#include "world/model/model_pose.hpp"

#include "base/hash.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace tintype {
namespace {

glm::dquat quaternion_from(const double* xyzw) {
    return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
}

// glTF 2.0, appendix C.
std::vector<double> sample_channel(const Channel& channel, double time) {
    const bool cubic = channel.interpolation == Channel::Interpolation::cubic;
    const std::size_t width = channel.values.size() / channel.times.size() / (cubic ? 3 : 1);
    const auto entry = [&](std::size_t key, int part) {
        const auto first = channel.values.begin() + std::ptrdiff_t((cubic ? 3 * key + part : key) * width);
        return std::vector<double>(first, first + std::ptrdiff_t(width));
    };
    const std::size_t next = std::ranges::upper_bound(channel.times, float(time)) - channel.times.begin();
    if (next == 0) return entry(0, 1);
    std::vector<double> value = entry(next - 1, 1);
    if (next == channel.times.size() || channel.interpolation == Channel::Interpolation::step) return value;

    const double span = double(channel.times[next]) - channel.times[next - 1];
    const double t = std::clamp((time - channel.times[next - 1]) / span, 0.0, 1.0);
    const std::vector<double> end = entry(next, 1);
    if (!cubic && channel.target == Channel::Target::rotation) {
        const glm::dquat rotation = glm::slerp(quaternion_from(value.data()), quaternion_from(end.data()), t);
        return {rotation.x, rotation.y, rotation.z, rotation.w};
    }
    const std::vector<double> out_tangent = entry(next - 1, 2), in_tangent = entry(next, 0);
    for (std::size_t i = 0; i < width; ++i) {
        value[i] = glm::mix(value[i], end[i], cubic ? t * t * (3 - 2 * t) : t);
        if (cubic) value[i] += span * t * (1 - t) * ((1 - t) * out_tangent[i] - t * in_tangent[i]);
    }
    return value;
}

void apply_channel(NodePose& pose, Channel::Target target, std::vector<double> value) {
    switch (target) {
    case Channel::Target::translation: pose.translation = {value[0], value[1], value[2]}; break;
    case Channel::Target::rotation: pose.rotation = quaternion_from(value.data()); break;
    case Channel::Target::scale: pose.scale = {value[0], value[1], value[2]}; break;
    case Channel::Target::weights: pose.weights = std::move(value); return;
    }
    pose.matrix.reset();
}

void apply_morph_targets(Mesh& mesh, const std::vector<MorphTarget>& targets, const std::vector<double>& weights) {
    for (std::size_t k = 0; k < std::min(targets.size(), weights.size()); ++k) {
        const auto add = [weight = float(weights[k])](auto& values, const std::vector<glm::vec3>& offsets) {
            for (std::size_t i = 0; i < std::min(values.size(), offsets.size()) && weight != 0; ++i)
                for (int axis = 0; axis < 3; ++axis) values[i][axis] += weight * offsets[i][axis];
        };
        add(mesh.positions, targets[k].positions);
        add(mesh.normals, targets[k].normals);
        add(mesh.tangents, targets[k].tangents);
    }
}

void apply_skinning(Mesh& mesh, const std::vector<Influences>& influences, const std::vector<glm::dmat4>& joints) {
    std::vector<glm::dvec3> points(mesh.positions.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        glm::dmat4 blend(0);
        for (const Influences& set : influences)
            for (int k = 0; k < 4; ++k)
                if (set.weights[i][k] > 0) blend += joints[set.joints[i][k]] * double(set.weights[i][k]);
        blend = blend[3][3] > 0 ? blend / blend[3][3] : glm::dmat4(1);  // Weights do not always sum to 1.
        points[i] = transform_point(blend, glm::dvec3(mesh.positions[i]) + mesh.origin);
        const glm::dmat3 linear(blend);
        if (!mesh.normals.empty())
            mesh.normals[i] = normalize_or(normal_matrix(blend) * glm::dvec3(mesh.normals[i]), mesh.normals[i]);
        if (!mesh.tangents.empty())
            mesh.tangents[i] = {normalize_or(linear * glm::dvec3(mesh.tangents[i]), mesh.tangents[i]),
                                mesh.tangents[i].w};
    }
    mesh.set_positions(points);
}

template <class Value>
std::string_view raw_bytes(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()};
}

}  // namespace

ModelPose::ModelPose(const Model& model, const AnimationClip* clip, double time)
    : model_(model), matrices_(model.nodes.size(), glm::dmat4(1)) {
    std::vector<bool> is_child(model.nodes.size());
    for (const Node& node : model.nodes) {
        poses_.push_back(node.rest);
        for (const std::size_t child : node.children) is_child[child] = true;
    }
    if (clip != nullptr)
        for (const Channel& channel : clip->channels)
            apply_channel(poses_[channel.node], channel.target, sample_channel(channel, time));

    std::vector<std::size_t> roots;
    for (std::size_t i = 0; i < is_child.size(); ++i)
        if (!is_child[i]) roots.push_back(i);
    for (const std::size_t i : model.depth_first_order(roots)) {
        matrices_[i] *= poses_[i].local();
        for (const std::size_t child : model.nodes[i].children) matrices_[child] = matrices_[i];
    }
}

glm::dmat4 ModelPose::mesh_matrix(std::size_t node, const Mesh& mesh) const {
    return model_.nodes[node].skin && !mesh.influences.empty() ? glm::dmat4(1) : matrices_[node];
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
    const std::vector<double>& weights = poses_[node].weights;
    const std::vector<glm::dmat4> joints = with_skin ? joint_matrices(node, *mesh) : std::vector<glm::dmat4>();
    const bool morphs =
        !mesh->targets.empty() && std::ranges::any_of(weights, [](double weight) { return weight != 0; });
    if (!morphs && joints.empty()) return mesh;

    Mesh posed = *mesh;
    posed.targets.clear();
    if (with_skin) posed.influences.clear();
    apply_morph_targets(posed, mesh->targets, weights);
    if (!joints.empty()) apply_skinning(posed, mesh->influences, joints);
    return finalize_mesh(std::move(posed),
                         content_hash(mesh->key + (with_skin ? "" : " at rest") + content_hash(raw_bytes(weights)) +
                                      content_hash(raw_bytes(joints))));
}

}  // namespace tintype
