#include "world/model/model_bounds.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace tintype {

glm::dmat4 upright(UpAxis axis, const Model& model) {
    if (axis == UpAxis::automatic) axis = model.stands_on_z ? UpAxis::z : UpAxis::y;
    if (axis == UpAxis::y) return glm::dmat4(1);
    return NodePose{.rotation =
                        glm::dquat(glm::radians(axis == UpAxis::z ? glm::dvec3(-90, 0, 0) : glm::dvec3(0, 0, 90)))}
        .local();
}

Bounds posed_bounds(const Model& model, const ModelPose& posed, const std::vector<PlacedNode>& nodes,
                    const glm::dmat4& transform) {
    Bounds box;
    for (const PlacedNode& placed : nodes) {
        if (!placed.is_visible) continue;
        const Node& node = model.nodes[placed.index];
        for (const Primitive& primitive : node.primitives) {
            const MeshPtr mesh = posed.deform(placed.index, primitive.mesh);
            for (const glm::dmat4& copy : node.instances.empty() ? std::vector{glm::dmat4(1)} : node.instances) {
                const glm::dmat4 matrix =
                    glm::translate(transform * posed.mesh_matrix(placed.index, *primitive.mesh) * copy, mesh->origin);
                if (!node.instances.empty()) box.add(mesh->bounds.transformed_by(matrix));
                for (std::size_t i = 0; node.instances.empty() && i < mesh->positions.size(); ++i)
                    box.add(transform_point(matrix, mesh->positions[i]));
            }
        }
    }
    return box;
}

}  // namespace tintype
