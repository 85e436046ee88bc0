#pragma once

#include "world/model/model.hpp"

namespace tintype {

// A model posed at one time of an animation clip.
class ModelPose {
public:
    ModelPose(const Model& model, const AnimationClip* clip, double time);

    // From the node's space to the model's. A skinned mesh is usually posed in the model's space already.
    const glm::dmat4& node_matrix(std::size_t node) const { return matrices_[node]; }
    glm::dmat4 mesh_matrix(std::size_t node, const Mesh& mesh) const;

    bool is_visible(std::size_t node) const { return state_.poses[node].is_visible; }
    double morph_weight(std::size_t node, std::size_t target) const {
        return target < state_.poses[node].weights.size() ? state_.poses[node].weights[target] : 0;
    }
    const MaterialPtr& material(const MaterialPtr& at_rest) const;
    std::optional<Light> light(std::size_t node) const;
    const ModelCamera& camera(std::size_t index) const;

    // The mesh with the node's morph weights and skin applied.
    MeshPtr deform(std::size_t node, const MeshPtr& mesh, bool with_skin = true) const;

    // From the mesh's bind pose to the model's space. Empty unless the mesh is skinned.
    std::vector<glm::dmat4> joint_matrices(std::size_t node, const Mesh& mesh) const;

private:
    const Model& model_;
    ModelState state_;
    std::vector<glm::dmat4> matrices_;
};

}  // namespace tintype
