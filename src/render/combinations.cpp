#include "render/combinations.hpp"

#include "render/lighting/bake.hpp"

#include <algorithm>

namespace tintype {
namespace {

bool makes_offspring(const GeometryEffect& effect) {
    return effect.strands() != nullptr || std::holds_alternative<Particles>(effect.type);
}

void check_geometry_effect(const GeometryEffect& effect, const Part& part) {
    if (std::holds_alternative<Particles>(effect.type) && part.instances)
        throw bad_input(effect.place.problem("particles cannot go with instances", "use one object for each source"));
    const bool culls_offspring =
        std::holds_alternative<Cull>(effect.type) && std::ranges::any_of(part.object->geometry, makes_offspring);
    const bool suits_any_mesh = makes_offspring(effect) || culls_offspring;
    if (!suits_any_mesh && part.mesh->topology != Topology::triangles)
        throw bad_input(effect.place.problem("this geometry effect needs a mesh of triangles"));
}

}  // namespace

void check_combinations(const Pose& pose) {
    if (std::ranges::any_of(pose.lights, is_baked)) check_bakeable(pose);
    for (const Part& part : pose.parts) {
        const Object& object = *part.object;
        const Material& material = *part.material;
        const auto refuse = [&](const char* message, const char* hint = "") {
            throw bad_input(object.place.problem(message, hint));
        };
        if (material.as<GlslMaterial>() != nullptr && !object.geometry.empty())
            refuse(R"(a glsl material cannot go with the object's "geometry")",
                   "give the material a geometry shader, or use hooks");
        for (const GeometryEffect& effect : object.geometry) check_geometry_effect(effect, part);
        if (material.as<Mirror>() == nullptr && material.as<Water>() == nullptr) continue;
        if (part.instances)
            refuse("a mirror or water cannot go with instances",
                   "each needs a view of its own: use one object for each");
        const int axis = thinnest_axis(part);
        if (part.mesh->bounds.size()[axis] * glm::length(part.transform[axis]) >
            0.15 * part.mesh->bounds.under(part.transform).diagonal())
            refuse("a mirror or water needs a flat mesh", R"(a curved mirror is {"metallic": 1, "roughness": 0})");
        if (material.as<Water>() != nullptr && std::abs(glm::normalize(normal_matrix(part.transform)[axis]).y) < 0.999)
            refuse("water needs a level mesh", R"(use a "plane", turned only about Y)");
    }
}

void check_bakeable(const Pose& pose) {
    for (const Part& part : pose.parts) {
        const auto refuse = [&](const char* message) {
            throw bad_input(part.object->place.problem(message, R"(keep the lights live, with "shadow": true)"));
        };
        if (part.instances && takes_lightmap(part)) refuse("instances cannot be baked: they would share one lightmap");
        if (part.material->as<ShadowCatcher>() != nullptr || part.material->as<Water>() != nullptr)
            refuse("baked light cannot reach a shadow catcher or water");
    }
}

}  // namespace tintype
