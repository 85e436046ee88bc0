#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/constants.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tintype::trace {

constexpr float pi = glm::pi<float>();
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float below_one = 1 - 0x1p-24F;

inline float square(float x) {
    return x * x;
}

inline float saturate(float x) {
    return std::clamp(x, 0.0F, 1.0F);
}

inline float safe_sqrt(float x) {
    return std::sqrt(std::max(x, 0.0F));
}

inline float max_component(glm::vec3 v) {
    return std::max(v.x, std::max(v.y, v.z));
}

inline float mean_component(glm::vec3 v) {
    return (v.x + v.y + v.z) * (1.0F / 3);
}

// A zero vector stays zero.
inline glm::vec3 safe_normalize(glm::vec3 v) {
    return v * (1 / std::sqrt(std::max(glm::dot(v, v), 1e-36F)));
}

// An orthonormal basis whose third column is `n`: Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
inline glm::mat3 basis_around(glm::vec3 n) {
    const float sign = std::copysign(1.0F, n.z), a = -1 / (sign + n.z), b = n.x * n.y * a;
    return {{1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n};
}

// A unit vector with the given sine and cosine to +Z, `turns` of a full circle around it.
inline glm::vec3 around_z(float sine, float cosine, float turns) {
    return {sine * std::cos(2 * pi * turns), sine * std::sin(2 * pi * turns), cosine};
}

// Maps the unit square to directions with the density cos / pi.
inline glm::vec3 cosine_direction(glm::vec3 normal, glm::vec2 u) {
    return basis_around(normal) * around_z(std::sqrt(u.x), std::sqrt(1 - u.x), u.y);
}

// Maps the unit square evenly to the weights of a triangle's second and third corner: Heitz, "A Low-Distortion Map
// Between Triangle and Square", 2019.
inline glm::vec2 point_in_triangle(glm::vec2 u) {
    return u.y > u.x ? glm::vec2(u.x / 2, u.y - u.x / 2) : glm::vec2(u.x - u.y / 2, u.y / 2);
}

// The weight of a sample that was drawn with the density `own`, when another technique has the density `other` there:
// the power heuristic of Veach and Guibas, "Optimally Combining Sampling Techniques", 1995.
inline float mis_weight(float own, float other) {
    return 1 / (1 + square(other / own));
}

}  // namespace tintype::trace
