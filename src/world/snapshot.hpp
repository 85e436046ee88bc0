#pragma once

#include "scene/scene.hpp"
#include "world/mesh/mesh.hpp"

namespace tintype {

struct InstanceData {
    glm::mat4 transform;
    glm::vec4 color;
};

// One mesh with one material, in its place.
struct MeshInstance {
    MeshPtr mesh{};
    std::shared_ptr<const Material> material{};
    const Object* object = nullptr;
    glm::dmat4 transform{1};  // To world space, from the mesh's positions or else from its instances'.
    std::shared_ptr<const std::vector<InstanceData>> copies{};
    bool mirrored = false;  // Its triangles' winding is reversed.
    Bounds bounds{};        // In world space.
    double padding = 0;     // How far beyond the mesh its material and geometry effects draw. It is in `bounds`.
    double area_share = 1;  // Of its object's surface; worked out only for an object with geometry effects.
    std::shared_ptr<const std::vector<glm::vec4>> copy_motion{};  // As Mesh::motion, but for each copy.

    std::size_t copy_count() const { return copies ? copies->size() : 1; }

    // Calls `visit` with the mesh-to-world matrix of each copy.
    void for_each_copy(const auto& visit) const {
        if (!copies) return visit(transform);
        for (const InstanceData& copy : *copies) visit(transform * glm::dmat4(copy.transform));
    }
};

// A camera of a model, in its place.
struct PosedCamera {
    std::string name;
    Camera camera;
};

// The scene at one time, as a flat list.
struct SceneSnapshot {
    std::shared_ptr<const Scene> scene{};
    double time = 0;
    std::vector<MeshInstance> instances{};
    std::vector<Light> lights{};
    std::vector<PosedCamera> cameras{};
    Bounds bounds{};
};

// From a part's number in a data image.
inline float object_id(const SceneSnapshot& snapshot, int instance) {
    return instance > 0 ? float(*snapshot.instances[instance - 1].object->id) : 0;
}

}  // namespace tintype
