#pragma once

#include "regress/models/pieces.hpp"

namespace tintype {

// A triangle, a line or a point in the world. The last two repeat their last corner.
struct Element {
    Element(const Piece& of, std::size_t index);

    glm::dvec3 at(glm::dvec3 shares) const {
        return shares[0] * corners[0] + shares[1] * corners[1] + shares[2] * corners[2];
    }
    glm::dvec3 centre() const { return at(corner_count == 2 ? glm::dvec3(0.5, 0.5, 0) : glm::dvec3(1.0 / 3)); }
    glm::dvec3 area_vector() const { return glm::cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0; }
    double longest_edge() const;
    double measure() const;  // Area, length, or 0.
    double width() const;    // A triangle's least height, a line's length, or infinity.

    // The barycentric coordinates of its point that is nearest to this one.
    glm::dvec3 nearest(glm::dvec3 point) const;

    const Piece* piece;
    int corner_count;
    std::array<std::uint32_t, 3> vertices{};
    std::array<glm::dvec3, 3> corners{};
    double rounding = 0;
};

inline std::size_t element_count(const Mesh& mesh) {
    return mesh.index_count() / std::size_t(mesh.topology);
}

}  // namespace tintype
