#pragma once

#include "world/model/model.hpp"

namespace tintype {

// A model posed at one time of an animation clip. Times outside a channel's keys are clamped to them.
class ModelPose {
public:
    ModelPose(const Model& model, const AnimationClip* clip, double time);

    // From the node's space to the model's. A skinned mesh is posed in the model's space, whatever its node does.
    const glm::dmat4& node_matrix(std::size_t node) const { return matrices_[node]; }
    glm::dmat4 mesh_matrix(std::size_t node, const Mesh& mesh) const;

    // The mesh with the node's morph weights and skin applied.
    MeshPtr deform(std::size_t node, const MeshPtr& mesh, bool with_skin = true) const;

    // From the mesh's bind pose to the model's space. Empty unless the mesh is skinned.
    std::vector<glm::dmat4> joint_matrices(std::size_t node, const Mesh& mesh) const;

private:
    const Model& model_;
    std::vector<NodePose> poses_;
    std::vector<glm::dmat4> matrices_;
};

}  // namespace tintype
