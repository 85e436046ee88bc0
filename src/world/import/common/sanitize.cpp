#include "world/import/common/sanitize.hpp"

#include <algorithm>

namespace tintype {
namespace {

template <class Vector>
bool is_finite_vector(const Vector& vector) {
    return glm::all(glm::lessThanEqual(glm::abs(vector), Vector(1e30F)));
}

// It has no branches, so that the compiler vectorises it.
bool are_all_finite(const std::vector<glm::vec3>& points) {
    int faults = 0;
    for (const float value : std::span(reinterpret_cast<const float*>(points.data()), 3 * points.size()))
        faults |= std::abs(value) <= 1e30F ? 0 : 1;
    return faults == 0;
}

template <class Vector>
void replace_non_finite(std::vector<Vector>& values, float replacement) {
    std::ranges::replace_if(
        values, [](const Vector& value) { return !is_finite_vector(value); }, Vector(replacement));
}

void repair_normals(Mesh& mesh) {
    constexpr glm::vec3 none(0);
    for (glm::vec3& normal : mesh.normals) normal = normalize_or(normal, none);
    if (std::ranges::count(mesh.normals, none) == std::ssize(mesh.normals)) {
        mesh.normals.clear();
        return;
    }
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
        const auto corners = mesh.triangle(i);
        const auto at = [&](int k) { return glm::dvec3(mesh.positions[corners[k]]); };
        for (const std::uint32_t corner : corners)
            if (mesh.normals[corner] == none)
                mesh.normals[corner] = normalize_or(glm::cross(at(1) - at(0), at(2) - at(0)), none);
    }
    std::ranges::replace(mesh.normals, none, glm::vec3(0, 0, 1));
}

}  // namespace

bool sanitize_attributes(Mesh& mesh) {
    if (!are_all_finite(mesh.positions)) return false;
    repair_normals(mesh);
    const auto is_unusable = [](glm::vec4 tangent) {
        return !is_finite_vector(tangent) || glm::vec3(tangent) == glm::vec3(0);
    };
    if (mesh.normals.empty() || std::ranges::any_of(mesh.tangents, is_unusable)) mesh.tangents.clear();
    for (std::vector<glm::vec2>& uvs : mesh.uvs) replace_non_finite(uvs, 0);
    replace_non_finite(mesh.colors, 1);
    for (Influences& set : mesh.influences) replace_non_finite(set.weights, 0);
    for (MorphTarget& target : mesh.targets) {
        for (auto* offsets : {&target.positions, &target.normals, &target.tangents}) replace_non_finite(*offsets, 0);
        for (std::vector<glm::vec2>& uvs : target.uvs) replace_non_finite(uvs, 0);
        replace_non_finite(target.colors, 0);
    }
    return true;
}

std::vector<std::uint32_t> compact_indices(std::vector<std::uint32_t>& indices) {
    const auto [lowest, highest] = std::ranges::minmax(indices);
    std::vector<std::uint32_t> remap(highest - lowest + 1, 0);
    for (const std::uint32_t index : indices) remap[index - lowest] = 1;
    std::vector<std::uint32_t> used;
    for (std::uint32_t i = 0; i < remap.size(); ++i) {
        if (remap[i] == 0) continue;
        remap[i] = std::uint32_t(used.size());
        used.push_back(lowest + i);
    }
    for (std::uint32_t& index : indices) index = remap[index - lowest];
    return used;
}

}  // namespace tintype
