#include "world/mesh/adjacency.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace tintype {
namespace {

std::size_t corner_after(std::size_t corner, std::size_t steps = 1) {
    return corner - corner % 3 + (corner + steps) % 3;
}

}  // namespace

IndexList edge_neighbours(const Mesh& mesh, const IndexList& welded) {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> edges;
    for (std::uint32_t corner = 0; corner < 3 * mesh.triangle_count(); ++corner) {
        const std::uint64_t a = welded[mesh.vertex_at(corner)], b = welded[mesh.vertex_at(corner_after(corner))];
        if (a != b) edges.emplace_back(std::min(a, b) << 32 | std::max(a, b), corner);
    }
    std::sort(edges.begin(), edges.end());
    IndexList neighbours(mesh.index_count(), no_neighbour);
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
        if (edges[i].first != edges[i + 1].first) continue;
        neighbours[edges[i].second] = edges[i + 1].second;
        neighbours[edges[i + 1].second] = edges[i].second;
        ++i;
    }
    return neighbours;
}

IndexList triangles_with_adjacency(const Mesh& mesh, bool weld) {
    const IndexList welded = weld_positions(mesh);
    const IndexList neighbours = edge_neighbours(mesh, welded);
    IndexList indices;
    for (std::size_t corner = 0; corner < 3 * mesh.triangle_count(); ++corner)
        for (const std::size_t listed :
             {corner, corner_after(neighbours[corner] != no_neighbour ? neighbours[corner] : corner, 2)})
            indices.push_back(weld ? welded[mesh.vertex_at(listed)] : mesh.vertex_at(listed));
    return indices;
}

IndexList edge_indices(const Mesh& mesh) {
    IndexList indices;
    std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
    for (std::size_t corner = 0; corner < mesh.index_count(); ++corner) {
        const std::uint32_t from = mesh.vertex_at(corner);
        if (mesh.topology != Topology::triangles)
            indices.push_back(from);
        else if (const std::uint32_t to = mesh.vertex_at(corner_after(corner));
                 seen.insert(std::minmax(from, to)).second)
            indices.insert(indices.end(), {from, to});
    }
    return indices;
}

IndexList lines_with_adjacency(const Mesh& mesh) {
    const IndexList lines = edge_indices(mesh), welded = weld_positions(mesh);
    std::multimap<std::uint32_t, std::size_t> ends;
    for (std::size_t i = 0; i < lines.size() / 2 * 2; ++i) ends.emplace(welded[lines[i]], i);
    const auto adjacent_vertex = [&](std::size_t end) {
        const auto [first, last] = ends.equal_range(welded[lines[end]]);
        const auto other = std::find_if(first, last, [&](const auto& entry) { return entry.second / 2 != end / 2; });
        return lines[other != last ? other->second ^ 1 : end];
    };
    IndexList indices;
    for (std::size_t i = 0; i + 1 < lines.size(); i += 2)
        indices.insert(indices.end(), {adjacent_vertex(i), lines[i], lines[i + 1], adjacent_vertex(i + 1)});
    return indices;
}

IndexList quad_indices(const Mesh& mesh) {
    IndexList indices;
    if (mesh.triangle_count() % 2 != 0) return {};
    for (std::size_t i = 0; i < mesh.triangle_count(); i += 2) {
        const auto first = mesh.triangle(i), second = mesh.triangle(i + 1);
        const auto unshared_corner = [](const auto& triangle, const auto& other) {
            return std::size_t(
                std::ranges::find_if(triangle, [&](std::uint32_t v) { return std::ranges::count(other, v) == 0; }) -
                triangle.begin());
        };
        const std::size_t a = unshared_corner(first, second), b = unshared_corner(second, first);
        if (a == 3 || b == 3 || first[(a + 1) % 3] != second[(b + 2) % 3] || first[(a + 2) % 3] != second[(b + 1) % 3])
            return {};
        indices.insert(indices.end(), {first[(a + 2) % 3], first[a], first[(a + 1) % 3], second[b]});
    }
    return indices;
}

std::vector<glm::vec3> extrusion_directions(const Mesh& mesh, const IndexList& welded) {
    // Each distinct normal counts once, however many vertices have it.
    std::vector<std::vector<glm::vec3>> normals(mesh.positions.size());
    for (std::size_t i = 0; i < mesh.normals.size(); ++i) {
        std::vector<glm::vec3>& known = normals[welded[i]];
        if (known.size() < 64 &&
            std::ranges::none_of(known, [&](glm::vec3 other) { return glm::dot(other, mesh.normals[i]) > 0.9999F; }))
            known.push_back(mesh.normals[i]);
    }
    std::vector<glm::vec3> directions(mesh.positions.size(), {0, 0, 1});
    for (std::size_t i = 0; i < mesh.normals.size(); ++i) {
        glm::vec3 mean(0);
        for (const glm::vec3& normal : normals[welded[i]]) mean += normal / float(normals[welded[i]].size());
        directions[i] = mean / std::max(glm::dot(mean, mean), 0.2F);
    }
    return directions;
}

}  // namespace tintype
