#include "render/combinations.hpp"

#include "render/bake/lightmap_baker.hpp"

#include <algorithm>

namespace tintype {
namespace {

bool generates_geometry(const GeometryEffect& effect) {
    return effect.strands() != nullptr || std::holds_alternative<Particles>(effect.type);
}

void check_geometry_effect(const GeometryEffect& effect, const MeshInstance& instance) {
    if (std::holds_alternative<Particles>(effect.type) && instance.copies)
        effect.location.fail("particles cannot go with instances", "use one object for each source");
    const bool culls_generated =
        std::holds_alternative<Cull>(effect.type) && std::ranges::any_of(instance.object->geometry, generates_geometry);
    const bool suits_any_mesh = generates_geometry(effect) || culls_generated;
    if (!suits_any_mesh && instance.mesh->topology != Topology::triangles)
        effect.location.fail("this geometry effect needs a mesh of triangles");
}

}  // namespace

void check_combinations(const SceneSnapshot& snapshot) {
    if (std::ranges::any_of(snapshot.lights, is_baked)) check_bakeable(snapshot);
    for (const MeshInstance& instance : snapshot.instances) {
        const Object& object = *instance.object;
        const Material& material = *instance.material;
        const auto refuse = [&](const char* message, const char* hint = "") { object.location.fail(message, hint); };
        if (material.as<GlslMaterial>() != nullptr && !object.geometry.empty())
            refuse(R"(a glsl material cannot go with the object's "geometry")",
                   "give the material a geometry shader, or use hooks");
        if (const auto* phong = material.as<Phong>();
            phong != nullptr && phong->shading == Shading::vertex && snapshot.scene->trace)
            refuse(R"("shading": "vertex" cannot go with "trace", which lights every pixel)", R"(remove "shading")");
        for (const GeometryEffect& effect : object.geometry) check_geometry_effect(effect, instance);
        if (!material.traits().is_planar_reflector) continue;
        if (instance.copies)
            refuse("a mirror or water cannot go with instances",
                   "each needs a view of its own: use one object for each");
        const int axis = thinnest_axis(instance);
        if (instance.mesh->bounds.size()[axis] * glm::length(instance.transform[axis]) >
            0.15 * instance.mesh->bounds.transformed_by(instance.transform).diagonal())
            refuse("a mirror or water needs a flat mesh", R"(a curved mirror is {"metallic": 1, "roughness": 0})");
        if (material.traits().must_be_horizontal &&
            std::abs(glm::normalize(normal_matrix(instance.transform)[axis]).y) < 0.999)
            refuse("water needs a level mesh", R"(use a "plane", turned only about Y)");
    }
}

void check_bakeable(const SceneSnapshot& snapshot) {
    for (const MeshInstance& instance : snapshot.instances) {
        const auto refuse = [&](const char* message) {
            instance.object->location.fail(message, R"(keep the lights live, with "shadow": true)");
        };
        if (instance.copies && takes_lightmap(instance))
            refuse("instances cannot be baked: they would share one lightmap");
        if (instance.material->traits().needs_dynamic_lights)
            refuse("baked light cannot reach a shadow catcher or water");
    }
}

}  // namespace tintype
