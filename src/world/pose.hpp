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
    double reach = 0;       // How far beyond the mesh its material and geometry effects draw. It is in `bounds`.
    double share = 1;       // Of its object's surface; worked out only for an object with geometry effects.

    std::size_t copy_count() const { return instances ? instances->size() : 1; }

    // Calls `visit` with the mesh-to-world matrix of each copy.
    void for_each_copy(const auto& visit) const {
        if (!instances) return visit(transform);
        for (const Instance& instance : *instances) visit(transform * glm::dmat4(instance.transform));
    }
};

// A camera of a model, in its place.
struct PosedCamera {
    std::string name;
    Camera camera;
};

// The scene at one time, as a flat list.
struct Pose {
    std::shared_ptr<const Scene> scene{};
    double time = 0;
    std::vector<Part> parts{};
    std::vector<Light> lights{};
    std::vector<PosedCamera> cameras{};
    Bounds bounds{};
};

// From a part's number in a data image.
inline float object_id(const Pose& pose, int part) {
    return part > 0 ? float(*pose.parts[part - 1].object->id) : 0;
}

}  // namespace tintype
