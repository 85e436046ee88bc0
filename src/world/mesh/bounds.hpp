#pragma once

#include <glm/glm.hpp>

#include <array>
#include <limits>

namespace tintype {

inline glm::dvec3 transform_point(const glm::dmat4& matrix, glm::dvec3 point) {
    return matrix * glm::dvec4(point, 1);
}

// Transforms normals: the inverse transpose of `matrix`, up to a positive factor. It is built from cofactors, so it
// also works for a scale of 0.
inline glm::dmat3 normal_matrix(const glm::dmat4& matrix) {
    const glm::dmat3 m(matrix);
    const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
    const double size = glm::length(glm::abs(cofactors[0]) + glm::abs(cofactors[1]) + glm::abs(cofactors[2]));
    return size > 0 ? cofactors / (glm::determinant(m) < 0 ? -size : size) : glm::dmat3(1);
}

// An axis-aligned bounding box. It starts empty.
struct Bounds {
    glm::dvec3 low{std::numeric_limits<double>::infinity()};
    glm::dvec3 high{-std::numeric_limits<double>::infinity()};

    bool operator==(const Bounds&) const = default;

    bool empty() const { return glm::any(glm::greaterThan(low, high)); }
    glm::dvec3 centre() const { return empty() ? glm::dvec3(0) : (low + high) / 2.0; }
    glm::dvec3 size() const { return empty() ? glm::dvec3(0) : high - low; }
    double diagonal() const { return glm::length(size()); }

    void add(glm::dvec3 point) { add(Bounds{point, point}); }
    void add(const Bounds& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }

    Bounds padded(double margin) const { return {low - margin, high + margin}; }
    Bounds intersection(const Bounds& other) const { return {glm::max(low, other.low), glm::min(high, other.high)}; }

    // Bit k of the index chooses the high side of axis k.
    std::array<glm::dvec3, 8> corners() const {
        std::array<glm::dvec3, 8> result{};
        for (int i = 0; i < 8; ++i) result[i] = glm::mix(low, high, glm::bvec3(i & 1, i & 2, i & 4));
        return result;
    }

    // The box around this one after an affine transform (Arvo, Graphics Gems, 1990).
    Bounds transformed_by(const glm::dmat4& matrix) const {
        if (empty()) return {};
        const glm::dvec3 middle = transform_point(matrix, centre());
        glm::dvec3 half_extent(0);
        for (int axis = 0; axis < 3; ++axis) half_extent += glm::abs(glm::dvec3(matrix[axis])) * (size()[axis] / 2);
        return {middle - half_extent, middle + half_extent};
    }
};

}  // namespace tintype
