#include "world/mesh/tangents.hpp"

#include <algorithm>
#include <numeric>

namespace tintype {
namespace {

// Vertices that agree in position, normal and coordinates share a tangent, whether or not the file shares them.
std::vector<std::uint32_t> weld_for_tangents(const Mesh& mesh, const std::vector<glm::vec2>& uvs) {
    const auto key = [&](std::uint32_t i) {
        const glm::vec3 &p = mesh.positions[i], &n = mesh.normals[i];
        return std::array{p.x, p.y, p.z, n.x, n.y, n.z, uvs[i].x, uvs[i].y};
    };
    std::vector<std::uint32_t> order(mesh.positions.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return key(a) < key(b); });
    std::vector<std::uint32_t> first(order.size());
    for (std::size_t i = 0; i < order.size(); ++i)
        first[order[i]] = i > 0 && key(order[i]) == key(order[i - 1]) ? first[order[i - 1]] : order[i];
    return first;
}

glm::vec3 project_to_tangent_plane(glm::dvec3 vector, glm::dvec3 normal) {
    return normalize_or(vector - normal * glm::dot(normal, vector), glm::vec3(0));
}

glm::vec3 any_tangent(glm::vec3 normal) {
    return project_to_tangent_plane(std::abs(normal.x) < 0.9F ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 0, -1), normal);
}

}  // namespace

void add_tangents(Mesh& mesh, int uv_set) {
    const std::vector<glm::vec2> uvs = mesh.uvs.at(uv_set);
    if (uvs.empty() || mesh.topology != Topology::triangles) {
        mesh.tangents.clear();
        for (const glm::vec3& normal : mesh.normals) mesh.tangents.emplace_back(any_tangent(normal), 1);
        return;
    }

    // Each vertex has two slots: 2 * vertex sums the triangles that keep their orientation in texture space, and 2 *
    // vertex + 1 sums the mirrored ones.
    const std::vector<std::uint32_t> welded = weld_for_tangents(mesh, uvs);
    std::vector<glm::vec3> sums(2 * mesh.positions.size(), glm::vec3(0));
    std::vector<std::uint32_t> slots(mesh.index_count());
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
        const auto corners = mesh.triangle(i);
        const auto position = [&](int k) { return glm::dvec3(mesh.positions[corners[k % 3]]); };
        const glm::dvec2 duv1 = uvs[corners[1]] - uvs[corners[0]], duv2 = uvs[corners[2]] - uvs[corners[0]];
        const double area = duv1.x * duv2.y - duv1.y * duv2.x;
        const glm::dvec3 along_u = ((position(1) - position(0)) * duv2.y - (position(2) - position(0)) * duv1.y) * area;
        for (int k = 0; k < 3; ++k) {
            const glm::dvec3 normal = mesh.normals[corners[k]];
            const float cosine = glm::dot(project_to_tangent_plane(position(k + 1) - position(k), normal),
                                          project_to_tangent_plane(position(k + 2) - position(k), normal));
            slots[3 * i + k] = 2 * corners[k] + (area < 0 ? 1 : 0);
            sums[2 * welded[corners[k]] + (area < 0 ? 1 : 0)] +=
                project_to_tangent_plane(along_u, normal) * std::acos(std::clamp(cosine, -1.0F, 1.0F));
        }
    }

    constexpr std::uint32_t unused = ~0U;
    std::vector<std::uint32_t> vertex_of_slot(sums.size(), unused);
    std::vector<std::uint32_t> sources;
    std::vector<glm::vec4> tangents;
    for (std::uint32_t& slot : slots) {
        if (vertex_of_slot[slot] == unused) {
            vertex_of_slot[slot] = std::uint32_t(sources.size());
            const std::uint32_t source = sources.emplace_back(slot / 2);
            const glm::vec3 sum = sums[2 * welded[source] + slot % 2];
            tangents.emplace_back(normalize_or(sum, any_tangent(mesh.normals[source])), slot % 2 == 0 ? 1 : -1);
        }
        slot = vertex_of_slot[slot];
    }
    mesh.select_vertices(sources);
    mesh.tangents = std::move(tangents);
    mesh.indices = std::move(slots);
}

}  // namespace tintype
