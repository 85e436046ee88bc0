#include "world/mesh/deformation.hpp"

#include "base/vectors.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numeric>

namespace tintype {
namespace {

void for_each_influence(const Mesh& mesh, std::size_t vertex, const auto& visit) {
    for (const Influences& set : mesh.influences)
        for (int k = 0; k < 4; ++k)
            if (set.weights[vertex][k] > 0) visit(set.joints[vertex][k], double(set.weights[vertex][k]));
}

// A joint's matrix as a scale, followed by a rigid motion.
struct DualQuaternion {
    glm::dquat real{0, 0, 0, 0}, dual{0, 0, 0, 0};
    glm::dvec3 scale{0};

    static DualQuaternion of(const glm::dmat4& matrix) {
        glm::dmat3 axes(matrix);
        glm::dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
        if (glm::determinant(axes) < 0) scale.x = -scale.x;
        for (int i = 0; i < 3; ++i) axes[i] = scale[i] != 0 ? axes[i] / scale[i] : glm::dmat3(1)[i];
        const glm::dquat rotation = glm::normalize(glm::quat_cast(axes));
        return {rotation, glm::dquat(0, glm::dvec3(matrix[3]) / 2.0) * rotation, scale};
    }
};

// Kavan et al., "Skinning with Dual Quaternions", 2007.
glm::dmat4 blend_dual_quaternions(const Mesh& mesh, std::size_t vertex, const std::vector<DualQuaternion>& joints) {
    DualQuaternion sum;
    double total = 0;
    for_each_influence(mesh, vertex, [&](std::size_t joint, double weight) {
        const double shorter_way = glm::dot(sum.real, joints[joint].real) < 0 ? -weight : weight;
        sum.real += joints[joint].real * shorter_way;
        sum.dual += joints[joint].dual * shorter_way;
        sum.scale += joints[joint].scale * weight;
        total += weight;
    });
    if (total == 0) return glm::dmat4(1);
    const glm::dquat shift = sum.dual * glm::inverse(sum.real) * 2.0;
    return glm::scale(glm::translate(glm::dmat4(1), {shift.x, shift.y, shift.z}) *
                          glm::mat4_cast(glm::normalize(sum.real)),
                      sum.scale / total);
}

void turn_over_mirrored_triangles(Mesh& mesh, const std::vector<bool>& is_mirrored) {
    if (mesh.topology != Topology::triangles || std::ranges::count(is_mirrored, true) == 0) return;
    if (mesh.indices.empty()) {
        mesh.indices.resize(mesh.positions.size());
        std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    }
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i)
        if (std::ranges::count_if(mesh.triangle(i), [&](std::uint32_t vertex) { return is_mirrored[vertex]; }) >= 2)
            std::swap(mesh.indices[3 * i + 1], mesh.indices[3 * i + 2]);
}

// For each vertex, the mean normal of its triangles, weighted by their areas.
std::vector<glm::vec3> mean_face_normals(const Mesh& mesh, const auto& position) {
    std::vector<glm::dvec3> sums(mesh.positions.size(), glm::dvec3(0));
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
        const auto [a, b, c] = mesh.triangle(i);
        const glm::dvec3 normal =
            glm::cross(glm::dvec3(position(b) - position(a)), glm::dvec3(position(c) - position(a)));
        for (const std::uint32_t vertex : {a, b, c}) sums[vertex] += normal;
    }
    return vector_of(sums, [](glm::dvec3 sum) { return normalize_or(sum, glm::vec3(0)); });
}

}  // namespace

void apply_morph_targets(Mesh& mesh, const std::vector<MorphTarget>& targets, const std::vector<double>& weights) {
    for (std::size_t k = 0; k < std::min(targets.size(), weights.size()); ++k) {
        const auto add = [weight = float(weights[k])](auto& values, const auto& offsets) {
            for (std::size_t i = 0; i < std::min(values.size(), offsets.size()) && weight != 0; ++i)
                for (int axis = 0; axis < offsets[i].length(); ++axis) values[i][axis] += weight * offsets[i][axis];
        };
        add(mesh.positions, targets[k].positions);
        add(mesh.normals, targets[k].normals);
        add(mesh.tangents, targets[k].tangents);
        add(mesh.colors, targets[k].colors);
        for (std::size_t set = 0; set < mesh.uvs.size(); ++set) add(mesh.uvs.at(set), targets[k].uvs.at(set));
    }
    if (std::ranges::any_of(targets, [](const MorphTarget& target) { return !target.colors.empty(); }))
        for (glm::vec4& color : mesh.colors) color = glm::clamp(color, 0.0F, 1.0F);
}

void apply_skinning(Mesh& mesh, const std::vector<glm::dmat4>& joints) {
    std::vector<DualQuaternion> duals;
    if (!mesh.dual_quaternion_shares.empty())
        std::ranges::transform(joints, std::back_inserter(duals), DualQuaternion::of);
    std::vector<glm::dvec3> points(mesh.positions.size());
    std::vector<bool> is_mirrored(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        glm::dmat4 blend(0);
        for_each_influence(mesh, i, [&](std::size_t joint, double weight) { blend += joints[joint] * weight; });
        blend = blend[3][3] > 0 ? blend / blend[3][3] : glm::dmat4(1);  // Weights do not always sum to 1.
        if (const double share = duals.empty() ? 0 : mesh.dual_quaternion_shares[i]; share > 0)
            blend += (blend_dual_quaternions(mesh, i, duals) - blend) * share;
        points[i] = transform_point(blend, glm::dvec3(mesh.positions[i]) + mesh.origin);
        const glm::dmat3 linear(blend);
        is_mirrored[i] = glm::determinant(linear) < 0;
        if (!mesh.normals.empty())
            mesh.normals[i] = normalize_or(normal_matrix(blend) * glm::dvec3(mesh.normals[i]), mesh.normals[i]);
        if (!mesh.tangents.empty())
            mesh.tangents[i] = {normalize_or(linear * glm::dvec3(mesh.tangents[i]), mesh.tangents[i]),
                                is_mirrored[i] ? -mesh.tangents[i].w : mesh.tangents[i].w};
    }
    mesh.set_positions(points);
    turn_over_mirrored_triangles(mesh, is_mirrored);
}

void add_target_normals(const Mesh& mesh, MorphTarget& target) {
    if (mesh.normals.empty()) return;
    const std::vector<glm::vec3> before = mean_face_normals(mesh, [&](std::uint32_t i) { return mesh.positions[i]; });
    target.normals = mean_face_normals(mesh, [&](std::uint32_t i) { return mesh.positions[i] + target.positions[i]; });
    for (std::size_t i = 0; i < before.size(); ++i)
        target.normals[i] = (target.normals[i] - before[i]) * (glm::dot(before[i], mesh.normals[i]) < 0 ? -1.0F : 1.0F);
}

}  // namespace tintype
