#include "regress/models/pieces.hpp"

#include "base/vectors.hpp"
#include "regress/models/box_tree.hpp"
#include "world/model/parts.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <set>

namespace tintype {
namespace {

glm::dvec2 stretch_of(const glm::dmat4& matrix) {
    const glm::dmat3 axes(matrix);
    const glm::dvec3 lengths(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    return {std::min({lengths.x, lengths.y, lengths.z}), std::max({lengths.x, lengths.y, lengths.z})};
}

// Only a file of doubles has detail that is finer than a float at the mesh's distance from the origin.
bool has_doubles(const Mesh& mesh) {
    return mesh.origin != glm::dvec3(0) && std::ranges::any_of(mesh.positions, [&](glm::dvec3 position) {
               const glm::dvec3 whole = position + mesh.origin;
               return glm::dvec3(glm::vec3(whole)) != whole;
           });
}

// A chain of float transforms, as exporters apply them, loses up to 5 bits of the part's size and 3 of its place.
double float_noise(const Mesh& mesh, const glm::dmat4& matrix) {
    const Bounds box = mesh.bounds.transformed_by(matrix);
    const double reach =
        glm::length(box.centre()) + stretch_of(matrix).y * glm::length(mesh.bounds.centre() + mesh.origin);
    return 0x1p-19 * box.diagonal() + (has_doubles(mesh) ? 0x1p-50 : 0x1p-21) * reach;
}

std::set<std::size_t> joints_of(const Model& model) {
    std::set<std::size_t> joints;
    for (const Skin& skin : model.skins) joints.insert(skin.joints.begin(), skin.joints.end());
    return joints;
}

}  // namespace

PosedScene::PosedScene(ComparedModel& side, const AnimationClip* clip, double time)
    : side_(side), pose_(side.model, clip, time) {}

void PosedScene::set_errors(const std::vector<NodeError>& own) {
    const Model& model = side_.model;
    errors_ = own;
    for (const std::size_t node : model.depth_first_order(model.scenes[model.default_scene].roots)) {
        const double scale = stretch_of(pose_.node_matrix(node)).y;
        for (const std::size_t child : model.nodes[node].children)
            errors_[child] = {displacement(node, node_matrix(child)[3]) + scale * own[child].shift,
                              errors_[node].turn + own[child].turn, own[child].weight};
    }
}

double PosedScene::displacement(std::size_t node, glm::dvec3 point) const {
    if (errors_.empty()) return 0;
    const glm::dvec3 origin = side_.upright * pose_.node_matrix(node)[3];
    return errors_[node].shift + errors_[node].turn * glm::distance(point, origin);
}

std::vector<Piece> PosedScene::visible_pieces() const {
    const Model& model = side_.model;
    std::vector<Piece> pieces;
    for (const PlacedNode& placed : place_nodes(model, pose_, model.scenes[model.default_scene].roots, {})) {
        const Node& node = model.nodes[placed.index];
        const std::string_view part = placed.part ? std::string_view(model.nodes[*placed.part].name) : unnamed_part;
        for (std::size_t i = 0; placed.is_visible && i < node.primitives.size(); ++i)
            for (std::size_t copy = 0; copy < std::max<std::size_t>(node.instances.size(), 1); ++copy)
                pieces.push_back(place({placed.index, i, copy, part}, node.primitives[i].mesh));
    }
    return pieces;
}

Piece PosedScene::place(const PieceId& id, const MeshPtr& vertices) const {
    const Node& node = side_.model.nodes[id.node];
    const Primitive& primitive = node.primitives[id.primitive];
    const MeshPtr mesh = pose_.deform(id.node, vertices);
    const glm::dmat4 to_world = side_.upright * pose_.mesh_matrix(id.node, *vertices);
    const glm::dmat4 matrix =
        glm::translate(node.instances.empty() ? to_world : to_world * node.instances[id.copy], mesh->origin);
    Piece piece{.id = id,
                .primitive = &primitive,
                .skin = node.skin && !vertices->influences.empty() ? &side_.model.skins[*node.skin] : nullptr,
                .steps = &side_.steps.at(primitive.mesh.get()),
                .mesh = mesh,
                .matrix = matrix,
                .is_mirrored = glm::determinant(matrix) < 0,
                .stretch = stretch_of(matrix),
                .noise = float_noise(*mesh, matrix),
                .rounding = 0};
    if (piece.skin != nullptr) add_skin_rounding(piece, *vertices);

    double local_rounding = rounding_radius * piece.steps->position;
    for (std::size_t i = 0; mesh != vertices && i < vertices->targets.size(); ++i)
        local_rounding += rounding_radius * piece.steps->target_position * std::abs(pose_.morph_weight(id.node, i));
    for (std::size_t i = 0; error_of(id.node).weight > 0 && i < vertices->targets.size(); ++i) {
        float longest = 0;
        for (const glm::vec3& offset : vertices->targets[i].positions) longest = std::max(longest, glm::length(offset));
        local_rounding += error_of(id.node).weight * longest;
    }
    piece.rounding = piece.stretch.y * local_rounding;
    const double radius = glm::length(mesh->bounds.centre() + mesh->origin) + mesh->bounds.diagonal() / 2;
    const glm::dvec3 steps = node.instance_steps;
    piece.rounding += stretch_of(to_world).y * rounding_radius * (steps[0] + steps[2] * radius) +
                      2 * steps[1] * radius * piece.stretch.y;
    if (piece.skin == nullptr && !errors_.empty()) {
        const Bounds box = mesh->bounds.transformed_by(matrix);
        piece.rounding += displacement(id.node, box.centre()) + errors_[id.node].turn * box.diagonal() / 2;
    }
    return piece;
}

// A rounded weight moves a vertex toward the place where one joint alone would put it.
void PosedScene::add_skin_rounding(Piece& piece, const Mesh& vertices) const {
    std::vector<glm::dmat4> joints = pose_.joint_matrices(piece.id.node, vertices);
    for (glm::dmat4& joint : joints) joint = glm::translate(piece.matrix, -piece.mesh->origin) * joint;
    piece.stretch = {std::numeric_limits<double>::infinity(), 0};
    std::vector<bool> is_used(joints.size());
    for (std::uint32_t vertex = 0; vertex < vertices.positions.size(); ++vertex) {
        const glm::dvec3 bound = glm::dvec3(vertices.positions[vertex]) + vertices.origin;
        glm::dvec3 mean(0);
        for_each_weight(vertices, vertex, [&](std::size_t joint, double weight) {
            mean += weight * transform_point(joints[joint], bound);
        });
        double spread = 0, from_clip = 0;
        for_each_weight(vertices, vertex, [&](std::size_t joint, double weight) {
            is_used[joint] = true;
            spread = std::max(spread, glm::distance(transform_point(joints[joint], bound), mean));
            from_clip += weight * displacement(piece.skin->joints[joint], piece.position(vertex));
        });
        piece.vertex_rounding.push_back(float(2 * side_.weight_step * spread + from_clip));
    }
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        const glm::dvec2 stretch = stretch_of(joints[joint]);
        if (is_used[joint])
            piece.stretch = {std::min(piece.stretch.x, stretch.x), std::max(piece.stretch.y, stretch.y)};
    }
    piece.stretch.x = std::min(piece.stretch.x, piece.stretch.y);
    // Editors keep a bone as a head, a tail and a roll, from which its matrix comes back with about 4 digits.
    piece.noise += 0.5e-4 * side_.size;
}

void match_joints(const PosedScene& before, const PosedScene& after, const Leniency& leniency) {
    ComparedModel &old = before.side(), &now = after.side();
    const double radius = leniency.limit({0, tolerance_unit::share * old.size, 0});
    std::set<std::size_t> old_joints = joints_of(old.model), new_joints = joints_of(now.model);
    old.joint_ids.resize(old.model.nodes.size());
    now.joint_ids.resize(now.model.nodes.size());
    if (old_joints.empty() && new_joints.empty()) return;
    const glm::dvec3 centre = old_joints.empty() ? glm::dvec4(0) : before.node_matrix(*old_joints.begin())[3];
    const auto place = [&](const PosedScene& scene, std::size_t node) {
        return glm::vec3(glm::dvec3(scene.node_matrix(node)[3]) - centre);
    };

    std::map<std::string_view, std::array<std::vector<std::size_t>, 2>> by_name;
    for (const std::size_t joint : old_joints) by_name[old.model.nodes[joint].name][0].push_back(joint);
    for (const std::size_t joint : new_joints) by_name[now.model.nodes[joint].name][1].push_back(joint);
    for (const auto& [name, joints] : by_name) {
        if (name.empty() || joints[0].size() != 1 || joints[1].size() != 1 ||
            glm::distance(place(before, joints[0][0]), place(after, joints[1][0])) > radius)
            continue;
        old.joint_ids[joints[0][0]] = now.joint_ids[joints[1][0]] = joints[0][0];
        old_joints.erase(joints[0][0]);
        new_joints.erase(joints[1][0]);
    }

    const BoxTree tree(vector_of(old_joints, [&](std::size_t joint) {
        return BoxTree::Item{{place(before, joint), place(before, joint)}, std::uint32_t(joint)};
    }));
    const auto first_near = [&](glm::vec3 point) {
        std::size_t first = old.model.nodes.size();
        tree.search(point, radius, [&](std::uint32_t joint) {
            first = std::min<std::size_t>(first, joint);
            return false;
        });
        return first;
    };
    for (const std::size_t joint : old_joints) old.joint_ids[joint] = first_near(place(before, joint));
    for (const std::size_t joint : new_joints) now.joint_ids[joint] = first_near(place(after, joint));
}

}  // namespace tintype
