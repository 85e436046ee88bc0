#include "world/mesh/scatter.hpp"

#include "base/sampling.hpp"

#include <algorithm>

namespace tintype {
namespace {

glm::dvec3 area_vector(const Mesh& mesh, std::size_t triangle, const glm::dmat3& transform) {
    const auto [a, b, c] = mesh.triangle(triangle);
    const glm::dvec3 start = mesh.positions[a];
    return glm::cross(transform * (glm::dvec3(mesh.positions[b]) - start),
                      transform * (glm::dvec3(mesh.positions[c]) - start)) /
           2.0;
}

}  // namespace

double surface_area(const Mesh& mesh, const glm::dmat4& transform) {
    double area = 0;
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) area += glm::length(area_vector(mesh, i, transform));
    return area;
}

Mesh sample_surface_points(const Mesh& mesh, int count) {
    std::vector<double> cumulative_areas;
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i)
        cumulative_areas.push_back((i == 0 ? 0 : cumulative_areas.back()) +
                                   glm::length(area_vector(mesh, i, glm::dmat3(1))));

    RandomNumbers random(0);
    Mesh points{.topology = Topology::points, .origin = mesh.origin};
    for (int i = 0; i < count; ++i) {
        const double pick = random.next(), root = std::sqrt(random.next()), across = random.next();
        const glm::vec3 weights(1 - root, root * (1 - across), root * across);
        const auto vertex = std::uint32_t(pick * double(mesh.positions.size()));
        std::array corners{vertex, vertex, vertex};
        glm::vec3 face_normal(0, 1, 0);
        if (!cumulative_areas.empty()) {
            const std::size_t triangle =
                std::ranges::lower_bound(cumulative_areas, pick * cumulative_areas.back()) - cumulative_areas.begin();
            corners = mesh.triangle(triangle);
            face_normal = normalize_or(area_vector(mesh, triangle, glm::dmat3(1)), face_normal);
        }
        const auto blend = [&](const auto& from, auto& to) {
            if (!from.empty())
                to.push_back(from[corners[0]] * weights.x + from[corners[1]] * weights.y +
                             from[corners[2]] * weights.z);
        };
        blend(mesh.positions, points.positions);
        blend(mesh.normals, points.normals);
        blend(mesh.colors, points.colors);
        for (std::size_t set = 0; set < mesh.uvs.size(); ++set) blend(mesh.uvs[set], points.uvs[set]);
        if (mesh.normals.empty()) points.normals.push_back(face_normal);
    }
    points.compute_bounds();
    return points;
}

}  // namespace tintype
