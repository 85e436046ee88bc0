#pragma once

#include "base/cache.hpp"
#include "trace/math.hpp"
#include "world/mesh/mesh.hpp"

#include <optional>

struct RTCSceneTy;

namespace tintype::trace {

struct Ray {
    glm::vec3 origin;
    glm::vec3 direction;  // A unit vector.
    float near = 0;
    float far = infinity;
};

struct Hit {
    float distance;
    glm::vec2 weights;  // Of the triangle's second and third corner.
    std::uint32_t instance;
    std::uint32_t triangle;
};

using EmbreeScene = std::shared_ptr<RTCSceneTy>;
using BvhCache = Cache<EmbreeScene>;  // The hierarchies of large meshes, by their keys.

// A bounding volume hierarchy over triangle meshes, made by Embree. The library is loaded when the first one is built.
class Bvh {
public:
    struct Instance {
        const Mesh* mesh;
        glm::mat4x3 transform;
        unsigned mask;  // A ray meets it if their masks share a bit.
    };

    Bvh(std::span<const Instance> instances, BvhCache& cache);

    std::optional<Hit> intersect(const Ray& ray, unsigned mask) const;
    bool is_occluded(const Ray& ray, unsigned mask) const;

private:
    EmbreeScene scene_;
};

}  // namespace tintype::trace
