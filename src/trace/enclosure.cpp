#include "trace/enclosure.hpp"

namespace tintype::trace {

// By the divergence theorem, a closed surface's normals sum to 0, and each axis gives the same volume. That needs no
// shared vertices, so seams do not count as openings. A tube meets the first condition, but not the second.
std::optional<double> enclosed_volume(const Mesh& mesh) {
    glm::dmat3 moments(0);
    glm::dvec3 opening(0);
    double area = 0;
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
        const auto [first, second, third] = mesh.triangle(i);
        const glm::dvec3 a = mesh.positions[first], b = mesh.positions[second], c = mesh.positions[third];
        const glm::dvec3 normal = glm::cross(b - a, c - a) / 2.0;
        moments += glm::outerProduct((a + b + c) / 3.0 - mesh.bounds.centre(), normal);
        opening += normal;
        area += glm::length(normal);
    }
    const double volume = (moments[0][0] + moments[1][1] + moments[2][2]) / 3;
    const glm::dmat3 rest = moments - glm::dmat3(volume);
    const double disagreement = glm::length(rest[0]) + glm::length(rest[1]) + glm::length(rest[2]);
    if (glm::length(opening) < 1e-3 * area && disagreement < 0.05 * std::abs(volume)) return volume;
    return std::nullopt;
}

}  // namespace tintype::trace
