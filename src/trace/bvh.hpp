#pragma once

#include "base/cache.hpp"
#include "trace/math.hpp"
#include "world/mesh/mesh.hpp"

struct RTCSceneTy;
struct RTCRay8;
struct RTCRayHit8;

namespace tintype::trace {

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

    // Both take the rays for which `valid` is -1.
    void intersect(const int* valid, RTCRayHit8& rays) const;
    void occlude(const int* valid, RTCRay8& rays) const;

private:
    EmbreeScene scene_;
};

}  // namespace tintype::trace
