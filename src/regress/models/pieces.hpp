#pragma once

#include "regress/models/leniency.hpp"
#include "world/model/model_pose.hpp"

namespace tintype {

// Rounding each of three components to a step moves a vector by at most this many steps.
constexpr double rounding_radius = 0.8660254;

// One of the two models, with what it needs to know of the other.
struct ComparedModel {
    const Model& model;
    glm::dmat4 upright;
    std::map<const Mesh*, Quantization> steps;
    double size = 0;         // The longest side of the old model.
    double weight_step = 0;  // The coarsest of either model.
    double uv_extent = 0;    // The longer side of the box around all its texture coordinates.
    std::map<std::pair<const Mesh*, int>, bool> has_usual_tangents{};  // A cache, by mesh and set of coordinates.
    std::vector<std::size_t> joint_ids{};  // By node. A joint has the id of its counterpart in the other model.
    std::vector<std::size_t> variants{};   // Those that both have, in one order.
};

// How far rounding in a clip may have displaced a node.
struct NodeError {
    double shift = 0;   // At its origin, in metres.
    double turn = 0;    // What is added for each metre from there.
    double weight = 0;  // Of its morph targets.
};

// One copy of one primitive.
struct PieceId {
    std::size_t node = 0, primitive = 0, copy = 0;
    std::string_view part{};
};

// The same, posed in the world.
struct Piece {
    PieceId id;
    const Primitive* primitive;
    const Skin* skin;  // Null unless it moves the mesh.
    const Quantization* steps;
    MeshPtr mesh;  // It has lost its morph targets and influences, but its vertices are in their order.
    glm::dmat4 matrix;
    bool is_mirrored;
    glm::dvec2 stretch;  // The least and the most that it scales any axis of the file's vertices by.
    double noise;
    double rounding;
    std::vector<float> vertex_rounding{};  // What posing adds, if anything.

    glm::dvec3 position(std::uint32_t vertex) const { return transform_point(matrix, mesh->positions[vertex]); }
    double rounding_at(std::uint32_t vertex) const {
        return rounding + (vertex_rounding.empty() ? 0 : vertex_rounding[vertex]);
    }
};

void for_each_weight(const Mesh& mesh, std::size_t vertex, const auto& visit) {
    double total = 0;
    for (const Influences& set : mesh.influences)
        for (int k = 0; k < 4; ++k) total += std::max(set.weights[vertex][k], 0.0F);
    for (const Influences& set : mesh.influences)
        for (int k = 0; k < 4; ++k)
            if (set.weights[vertex][k] > 0) visit(set.joints[vertex][k], set.weights[vertex][k] / total);
}

// A model's default scene at rest, or at one time of a clip.
class PosedScene {
public:
    explicit PosedScene(ComparedModel& side, const AnimationClip* clip = nullptr, double time = 0);

    ComparedModel& side() const { return side_; }
    const ModelPose& pose() const { return pose_; }
    glm::dmat4 node_matrix(std::size_t node) const { return side_.upright * pose_.node_matrix(node); }

    // Takes the error of each node's own translation, in its parent's space, and of its own rotation and scale.
    void set_errors(const std::vector<NodeError>& own);
    NodeError error_of(std::size_t node) const { return errors_.empty() ? NodeError{} : errors_[node]; }

    std::vector<Piece> visible_pieces() const;

    // `vertices` are the primitive's mesh, or a selection from it.
    Piece place(const PieceId& id, const MeshPtr& vertices) const;

private:
    double displacement(std::size_t node, glm::dvec3 point) const;
    void add_skin_rounding(Piece& piece, const Mesh& vertices) const;

    ComparedModel& side_;
    ModelPose pose_;
    std::vector<NodeError> errors_;
};

// Sets both sides' `joint_ids`. A joint is known by its place, and among those in one place by its name.
void match_joints(const PosedScene& before, const PosedScene& after, const Leniency& leniency);

}  // namespace tintype
