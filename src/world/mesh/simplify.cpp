#include "world/mesh/simplify.hpp"

#include <meshoptimizer.h>

#include <algorithm>

namespace tintype {
namespace {

double doubled_area(const Mesh& mesh, const std::vector<std::uint32_t>& corners) {
    double sum = 0;
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        const glm::dvec3 first = mesh.positions[corners[i]];
        sum += glm::length(glm::cross(glm::dvec3(mesh.positions[corners[i + 1]]) - first,
                                      glm::dvec3(mesh.positions[corners[i + 2]]) - first));
    }
    return sum;
}

}  // namespace

std::vector<std::uint32_t> simplified_indices(const Mesh& mesh, double tolerance) {
    std::vector<std::uint32_t> fine(3 * mesh.triangle_count());
    for (std::size_t corner = 0; corner < fine.size(); ++corner) fine[corner] = mesh.vertex_at(corner);
    // Weld vertices that differ only in their normals, so that those seams do not block simplification.
    std::vector<meshopt_Stream> streams{{mesh.positions.data(), sizeof(glm::vec3), sizeof(glm::vec3)}};
    if (!mesh.uvs[0].empty()) streams.push_back({mesh.uvs[0].data(), sizeof(glm::vec2), sizeof(glm::vec2)});
    meshopt_generateShadowIndexBufferMulti(fine.data(), fine.data(), fine.size(), mesh.positions.size(), streams.data(),
                                           streams.size());

    // Drop unused vertices: meshoptimizer finds seams by position, even among vertices that no triangle uses.
    std::vector<glm::vec3> positions(mesh.positions.size());
    std::vector<std::uint32_t> remap(mesh.positions.size()), originals(mesh.positions.size());
    const std::size_t used = meshopt_optimizeVertexFetchRemap(remap.data(), fine.data(), fine.size(), remap.size());
    for (const std::uint32_t vertex : fine) {
        positions[remap[vertex]] = mesh.positions[vertex];
        originals[remap[vertex]] = vertex;
    }
    std::vector<std::uint32_t> coarse(fine.size());
    meshopt_remapIndexBuffer(coarse.data(), fine.data(), fine.size(), remap.data());
    const float extent = meshopt_simplifyScale(&positions.data()->x, used, sizeof(glm::vec3));
    coarse.resize(meshopt_simplify(coarse.data(), coarse.data(), coarse.size(), &positions.data()->x, used,
                                   sizeof(glm::vec3), 0, float(std::min(tolerance / extent, 0.02))));
    for (std::uint32_t& vertex : coarse) vertex = originals[vertex];
    return doubled_area(mesh, coarse) > 0.9 * doubled_area(mesh, fine) ? coarse : fine;
}

}  // namespace tintype
