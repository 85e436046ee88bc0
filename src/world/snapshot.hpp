#pragma once

#include "scene/scene.hpp"
#include "world/model/model.hpp"

namespace tintype {

struct InstanceData {
    glm::mat4 transform;
    glm::vec4 color;
};

// What a user's shader needs to skin a mesh itself.
struct SkinPose {
    MeshPtr rest;                    // With its joints and weights, and with its morph targets applied.
    std::vector<glm::dmat4> joints;  // From the rest mesh to the posed one.
};

// One mesh with one material and a transform. With `copies`, it is drawn many times by GPU instancing.
struct MeshInstance {
    MeshPtr mesh{};
    std::shared_ptr<const Material> material{};
    const Object* object = nullptr;
    glm::dmat4 transform{1};  // To world space. Each copy's own transform is applied before it.
    std::shared_ptr<const std::vector<InstanceData>> copies{};
    bool mirrored = false;  // Its triangles' winding is reversed.
    Bounds bounds{};        // In world space.
    double padding = 0;     // How far its material and geometry effects draw beyond the mesh. `bounds` includes it.
    double area_share = 1;  // Its share of the object's surface area. It is computed only for geometry effects.
    std::shared_ptr<const std::vector<glm::vec4>> copy_motion{};  // As Mesh::motion, but for each copy.

    std::shared_ptr<const SkinPose> skin{};            // Only if the mesh is skinned, and a user's program may draw it.
    std::shared_ptr<const Material> model_material{};  // The one in the model's file, which `material` may replace.

    int part = 0;        // An index into the snapshot's parts, plus 1.
    int first_copy = 0;  // Copies are numbered through the scene from 1. The meshes of one model share their numbers.
    std::shared_ptr<const std::vector<int>> copy_indices{};  // Among the object's copies, if this holds only some.

    int copy_number(std::size_t copy) const { return first_copy + (copy_indices ? (*copy_indices)[copy] : int(copy)); }
    std::size_t copy_count() const { return copies ? copies->size() : 1; }
    glm::dmat4 matrix_of(std::size_t i) const {
        return copies ? transform * glm::dmat4((*copies)[i].transform) : transform;
    }

    // Calls `visit` with the mesh-to-world matrix of each copy.
    void for_each_copy(const auto& visit) const {
        for (std::size_t copy = 0; copy < copy_count(); ++copy) visit(matrix_of(copy));
    }
};

// The scene at one time, with its hierarchy flattened and its animation applied.
struct SceneSnapshot {
    std::shared_ptr<const Scene> scene{};
    double time = 0;
    std::vector<MeshInstance> instances{};
    std::vector<Light> lights{};
    std::vector<ModelCamera> cameras{};  // In world space.
    Bounds bounds{};
    std::vector<std::string> parts{};  // Their names. A built-in shape is one part, which is named like its object.
};

// The mesh instance that a value of Aovs::instance stands for. It is null for the background and for a shadow catcher.
inline const MeshInstance* labelled_instance(const SceneSnapshot& snapshot, int instance) {
    const MeshInstance* found = instance > 0 ? &snapshot.instances[instance - 1] : nullptr;
    return found != nullptr && !found->material->traits().is_shadow_only ? found : nullptr;
}

// The `id` of the object that a value of Aovs::instance belongs to.
inline float object_id(const SceneSnapshot& snapshot, int instance) {
    return instance > 0 ? float(*snapshot.instances[instance - 1].object->id) : 0;
}

}  // namespace tintype
