#include "regress/models/element.hpp"

namespace tintype {

Element::Element(const Piece& of, std::size_t index) : piece(&of), corner_count(int(of.mesh->topology)) {
    for (int k = 0; k < 3; ++k) vertices[k] = of.mesh->vertex_at(index * corner_count + std::min(k, corner_count - 1));
    if (of.is_mirrored && corner_count == 3) std::swap(vertices[1], vertices[2]);
    for (int k = 0; k < 3; ++k) {
        corners[k] = of.position(vertices[k]);
        rounding = std::max(rounding, of.rounding_at(vertices[k]));
    }
}

double Element::longest_edge() const {
    return std::max({glm::distance(corners[0], corners[1]), glm::distance(corners[1], corners[2]),
                     glm::distance(corners[2], corners[0])});
}

double Element::measure() const {
    return corner_count == 3 ? glm::length(area_vector()) : longest_edge();
}

double Element::width() const {
    if (corner_count == 1) return std::numeric_limits<double>::infinity();
    const double edge = longest_edge();
    return corner_count == 3 && edge > 0 ? 2 * measure() / edge : edge;
}

glm::dvec3 Element::nearest(glm::dvec3 point) const {
    const glm::dvec3 normal = area_vector();
    if (const double squared = 2 * glm::dot(normal, normal); squared > 0) {
        glm::dvec3 shares;
        for (int k = 0; k < 3; ++k)
            shares[k] = glm::dot(normal, glm::cross(corners[(k + 1) % 3] - point, corners[(k + 2) % 3] - point));
        if (shares.x >= 0 && shares.y >= 0 && shares.z >= 0 && shares != glm::dvec3(0))
            return shares / (shares.x + shares.y + shares.z);
    }
    glm::dvec3 best(1, 0, 0);
    for (int k = 0; k < 3; ++k) {
        const glm::dvec3 edge = corners[(k + 1) % 3] - corners[k];
        if (edge == glm::dvec3(0)) continue;
        glm::dvec3 shares(0);
        shares[(k + 1) % 3] = std::clamp(glm::dot(point - corners[k], edge) / glm::dot(edge, edge), 0.0, 1.0);
        shares[k] = 1 - shares[(k + 1) % 3];
        if (glm::distance(at(shares), point) < glm::distance(at(best), point)) best = shares;
    }
    return best;
}

}  // namespace tintype
