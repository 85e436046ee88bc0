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

}  // namespace tintype::trace
