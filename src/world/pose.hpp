#pragma once

#include "scene/scene.hpp"
#include "world/mesh.hpp"

namespace tintype {

struct Instance {
    glm::mat4 transform;
    glm::vec4 color;
};

// One mesh with one material, in its place.
struct Part {
    MeshPtr mesh{};
    std::shared_ptr<const Material> material{};
    const Object* object = nullptr;
    glm::dmat4 transform{1};  // To world space, from the mesh's positions or else from its instances'.
    std::shared_ptr<const std::vector<Instance>> instances{};
    bool mirrored = false;  // Its triangles' winding is reversed.
    Bounds bounds{};        // In world space.

    std::size_t copy_count() const { return instances ? instances->size() : 1; }

    // Calls `visit` with the mesh-to-world matrix of each copy.
    void for_each_copy(const auto& visit) const {
        if (!instances) return visit(transform);
        for (const Instance& instance : *instances) visit(transform * glm::dmat4(instance.transform));
    }
};

// The scene at one time, as a flat list.
struct Pose {
    std::shared_ptr<const Scene> scene{};
    double time = 0;
    std::vector<Part> parts{};
    std::vector<Light> lights{};
    Bounds bounds{};
};

}  // namespace tintype
