#include "render/drawables/lightmap_binder.hpp"

#include "base/vectors.hpp"
#include "render/textures/maps.hpp"
#include "world/mesh/lightmap_layout.hpp"

#include <algorithm>

namespace tintype {
namespace {

// Whether the eye mostly sees back faces, as it does inside a box. It sums signed solid angles (Van Oosterom and
// Strackee, "The Solid Angle of a Plane Triangle", 1983), which cancel for a closed mesh seen from outside.
bool shows_its_back(const MeshInstance& instance, glm::dvec3 eye) {
    if (!instance.material->double_sided) return false;
    double net = 0, total = 0;
    for (std::size_t i = 0; i < instance.mesh->triangle_count(); ++i) {
        glm::dmat3 rays(0);
        for (int k = 0; k < 3; ++k)
            rays[k] = normalize_or(
                transform_point(instance.transform, instance.mesh->positions[instance.mesh->triangle(i)[k]]) - eye, {});
        const double angle =
            std::atan2(glm::determinant(rays),
                       1 + glm::dot(rays[0], rays[1]) + glm::dot(rays[1], rays[2]) + glm::dot(rays[2], rays[0]));
        net += instance.mirrored ? -angle : angle;
        total += std::abs(angle);
    }
    return net > total / 2;
}

}  // namespace

bool takes_lightmap(const MeshInstance& instance) {
    return instance.material->lit() != nullptr && instance.mesh->topology == Topology::triangles;
}

LightmapBinder::LightmapBinder(const SceneSnapshot& snapshot, const SceneLightmaps& lightmaps, TextureLoader& textures,
                               const PassOutputs& outputs)
    : lightmaps_(lightmaps), textures_(textures), outputs_(outputs) {
    std::map<const Object*, std::vector<const MeshInstance*>> groups;
    for (const MeshInstance& instance : snapshot.instances)
        if (instance.object->lightmap && takes_lightmap(instance)) groups[instance.object].push_back(&instance);
    for (const auto& [object, instances] : groups) {
        const auto meshes = vector_of(instances, [](const MeshInstance* instance) { return instance->mesh.get(); });
        const std::vector<glm::vec4> cells = lightmap_atlas_cells(meshes);
        for (std::size_t i = 0; i < instances.size(); ++i) cells_[instances[i]] = cells[i];
    }
}

void LightmapBinder::bind(const MeshInstance& original, InstanceSetup& setup) {
    const std::size_t index = setup.number - 1;
    OptionalTexture& of_object = setup.object_lightmap;
    if (const auto cell = cells_.find(&original); cell != cells_.end()) {
        of_object = original.object->lightmap;
        of_object->offset += glm::dvec2(cell->second.z, cell->second.w) * of_object->scale;
        of_object->scale *= glm::dvec2(cell->second);
        add_maps(setup.lightmaps, {{"object_lightmap", of_object, MapKind::light}}, textures_, outputs_);
    }
    const bool baked = index < lightmaps_.baked.size() && lightmaps_.baked[index];
    if (baked) add_baked_lightmap(setup.lightmaps, lightmaps_.baked[index]);
    if (lightmaps_.for_baking)
        setup.lightmaps.set("u_baked_side", shows_its_back(original, setup.globals.lod_eye) ? -1 : 1);

    const bool is_lightmapped =
        takes_lightmap(original) && (of_object || baked || lightmaps_.for_baking || original.material->lit()->lightmap);
    // A material's lightmap was made for the mesh's own coordinates, so those are kept even if they overlap.
    if (!is_lightmapped || (original.material->lit()->lightmap && !original.mesh->uvs[1].empty())) return;
    const std::string key = original.mesh->key + " lightmapped";
    MeshPtr& mesh = meshes_[key];
    if (!mesh)
        mesh = has_lightmap_coordinates(*original.mesh) ? original.mesh
                                                        : finalize_mesh(with_lightmap_coordinates(*original.mesh), key);
    const auto reads_second_set = [](const MapSlot& slot) { return slot.texture && slot.texture->uv_set == 1; };
    if (mesh != original.mesh && !original.mesh->uvs[1].empty() &&
        std::ranges::any_of(map_slots(*original.material), reads_second_set))
        original.object->location.fail(
            "a texture lies on the second texture coordinates, and they overlap, so they cannot hold a lightmap",
            R"(keep the lights live, with "shadow": true)");
    setup.instance.mesh = mesh;
}

}  // namespace tintype
