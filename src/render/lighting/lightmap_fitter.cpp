#include "render/lighting/lightmap_fitter.hpp"

#include "render/materials/maps.hpp"
#include "world/lightmap_layout.hpp"

namespace tintype {
namespace {

// As the walls of a box do from inside it. By solid angle (Van Oosterom and Strackee, "The Solid Angle of a Plane
// Triangle", 1983), in which the two sides of a closed mesh cancel when it is seen from outside.
bool shows_its_back(const Part& part, glm::dvec3 eye) {
    if (!part.material->double_sided) return false;
    double net = 0, total = 0;
    for (std::size_t i = 0; i < part.mesh->triangle_count(); ++i) {
        glm::dmat3 rays(0);
        for (int k = 0; k < 3; ++k)
            rays[k] = unit_or(transformed(part.transform, part.mesh->positions[part.mesh->triangle(i)[k]]) - eye, {});
        const double angle =
            std::atan2(glm::determinant(rays),
                       1 + glm::dot(rays[0], rays[1]) + glm::dot(rays[1], rays[2]) + glm::dot(rays[2], rays[0]));
        net += part.mirrored ? -angle : angle;
        total += std::abs(angle);
    }
    return net > total / 2;
}

}  // namespace

bool takes_lightmap(const Part& part) {
    return part.material->lit() != nullptr && part.mesh->topology == Topology::triangles;
}

LightmapFitter::LightmapFitter(const Pose& pose, const StageLightmaps& lightmaps, Workshop& workshop)
    : lightmaps_(lightmaps), workshop_(workshop) {
    std::map<const Object*, std::vector<const Part*>> groups;
    for (const Part& part : pose.parts)
        if (part.object->lightmap && takes_lightmap(part)) groups[part.object].push_back(&part);
    for (const auto& [object, parts] : groups) {
        const std::vector<glm::vec4> cells = lightmap_cells(parts);
        for (std::size_t i = 0; i < parts.size(); ++i) cells_[parts[i]] = cells[i];
    }
}

void LightmapFitter::fit(const Part& original, PartSetup& setup) {
    const std::size_t index = setup.number - 1;
    OptionalTexture of_object, baked;
    if (const auto cell = cells_.find(&original); cell != cells_.end()) {
        of_object = original.object->lightmap;
        of_object->offset += glm::dvec2(cell->second.z, cell->second.w) * of_object->scale;
        of_object->scale *= glm::dvec2(cell->second);
    }
    if (index < lightmaps_.baked.size() && lightmaps_.baked[index]) {
        baked = Texture{TextureReference{"@baked"}};
        workshop_.named_textures["@baked"] = lightmaps_.baked[index];
    }
    if (of_object || baked)
        add_maps(setup.lightmaps,
                 {{"object_lightmap", of_object, MapKind::light}, {"baked_lightmap", baked, MapKind::light}},
                 workshop_);
    workshop_.named_textures.erase("@baked");

    if (lightmaps_.for_baking)
        setup.lightmaps.set("u_baked_side", shows_its_back(original, setup.context.detail_eye) ? -1 : 1);

    const bool is_lightmapped =
        takes_lightmap(original) && (of_object || baked || lightmaps_.for_baking || original.material->lit()->lightmap);
    if (!is_lightmapped || !original.mesh->uvs[1].empty()) return;
    MeshPtr& mesh = meshes_[original.mesh->key];
    if (!mesh) mesh = finished(with_lightmap_coordinates(*original.mesh), original.mesh->key + " lightmapped");
    setup.part.mesh = mesh;
}

}  // namespace tintype
