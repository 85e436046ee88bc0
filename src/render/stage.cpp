#include "render/stage.hpp"

#include "render/materials/built_in.hpp"
#include "render/materials/maps.hpp"
#include "render/user/compute.hpp"
#include "render/user/program_material.hpp"
#include "world/lightmap_layout.hpp"

#include <algorithm>
#include <set>

namespace tintype {
namespace {

ViewContext context_of(const Pose& pose, const Viewpoint& camera, int height) {
    const double pixel = (camera.high.y - camera.low.y) / height;
    return {camera.position(), pose.time, camera.position(),
            camera.orthographic ? glm::dvec2(pixel, 0) : glm::dvec2(0, pixel)};
}

// Gives parts their second texture coordinates, and the lightmaps that are not their material's.
class LightmapFitter {
public:
    LightmapFitter(const Pose& pose, const StageLightmaps& lightmaps, Workshop& workshop)
        : lightmaps_(lightmaps), workshop_(workshop) {
        std::map<const Object*, std::vector<const Part*>> groups;
        for (const Part& part : pose.parts)
            if (part.object->lightmap && takes_lightmap(part)) groups[part.object].push_back(&part);
        for (const auto& [object, parts] : groups) {
            const std::vector<glm::vec4> cells = lightmap_cells(parts);
            for (std::size_t i = 0; i < parts.size(); ++i) cells_[parts[i]] = cells[i];
        }
    }

    void fit(const Part& original, PartSetup& setup) {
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

        const bool is_lightmapped = takes_lightmap(original) &&
                                    (of_object || baked || lightmaps_.for_baking || original.material->lit()->lightmap);
        if (!is_lightmapped || !original.mesh->uvs[1].empty()) return;
        MeshPtr& mesh = meshes_[original.mesh->key];
        if (!mesh) mesh = finished(with_lightmap_coordinates(*original.mesh), original.mesh->key + " lightmapped");
        setup.part.mesh = mesh;
    }

private:
    const StageLightmaps& lightmaps_;
    Workshop& workshop_;
    std::map<const Part*, glm::vec4> cells_;
    std::map<std::string, MeshPtr> meshes_;
};

}  // namespace

Stage::Stage(const Pose& posed, const Viewpoint& camera, int height, Workshop& workshop,
             const StageLightmaps& lightmaps)
    : pose(posed), context(context_of(posed, camera, height)) {
    workshop.device();
    run_compute_shaders(pose, workshop);
    LightmapFitter fitter(pose, lightmaps, workshop);
    std::map<const Material*, std::shared_ptr<const Surfacing>> surfacings;
    UserMaterials users_materials;
    for (const Part& part : pose.parts) {
        PartSetup setup{pose, part, int(&part - pose.parts.data()) + 1, context};
        if (part.material->as<GlslMaterial>() != nullptr) {
            drawables.push_back(users_materials.drawable(pose, part, setup.number, workshop));
            continue;
        }
        fitter.fit(part, setup);
        std::shared_ptr<const Surfacing>& surfacing = surfacings[part.material.get()];
        if (!surfacing) surfacing = std::make_shared<Surfacing>(make_surfacing(*part.material, workshop, context));
        for (Treatment& treatment :
             treatments_of(setup.part, {surfacing->displaced, surfacing->tessellated}, context, workshop))
            drawables.push_back(std::make_unique<BuiltInDrawable>(setup, surfacing, std::move(treatment)));
    }
}

bool Stage::any(bool Drawable::*trait) const {
    return std::ranges::any_of(drawables, [&](const auto& drawable) { return *drawable.*trait; });
}

Drawables Stage::select(const std::function<bool(const Drawable&)>& is_wanted) const {
    Drawables chosen;
    for (const auto& drawable : drawables)
        if (is_wanted(*drawable)) chosen.push_back(drawable.get());
    return chosen;
}

Drawables Stage::visible_in(const View& view) const {
    return select([&](const Drawable& drawable) { return drawable.may_stray || view.may_see(drawable.bounds); });
}

ViewSettings Stage::view_settings(const Viewpoint& viewpoint, glm::ivec2 size) const {
    std::vector<Bounds> boxes;
    std::ranges::transform(pose.parts, std::back_inserter(boxes), &Part::bounds);
    const bool standard = any(&Drawable::is_users_program);
    glm::dvec2 range = depth_range(viewpoint, boxes, standard ? 1e-3 : 1e-5);
    if (any(&Drawable::may_stray)) {
        if (!viewpoint.near) range.x /= standard ? 4 : 100;
        if (!viewpoint.far)
            range.y = std::max(
                range.y, 8 * (glm::distance(viewpoint.position(), pose.bounds.centre()) + pose.bounds.diagonal()));
    }
    return {.viewpoint = viewpoint,
            .size = size,
            .depth_range = range,
            .order = standard ? DepthOrder::standard : DepthOrder::reversed};
}

bool takes_lightmap(const Part& part) {
    return part.material->lit() != nullptr && part.mesh->topology == Topology::triangles;
}

void check_combinations(const Pose& pose) {
    for (const Part& part : pose.parts) {
        const Object& object = *part.object;
        const Material& material = *part.material;
        const auto refuse = [&](const char* message, const char* hint = "") {
            throw bad_input(object.place.problem(message, hint));
        };
        if (material.as<GlslMaterial>() != nullptr && !object.geometry.empty())
            refuse(R"(a glsl material cannot go with the object's "geometry")",
                   "give the material a geometry shader, or use hooks");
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

void prefetch_images(const Pose& pose, Workshop& workshop, bool wait) {
    const Scene& scene = *pose.scene;
    const auto fetch = [&](const ImageTexture& image, MapKind kind) {
        const TexelOptions options = texel_options(image, kind, scene.image.encoding);
        if (wait)
            workshop.stores.textures.check(workshop, image, options);
        else
            workshop.stores.textures.prefetch(workshop, image, options);
    };
    if (!wait && !pose.parts.empty()) workshop.stores.environments.prefetch(workshop, scene.environment);
    if (wait && scene.environment) workshop.stores.environments.check(workshop, *scene.environment);
    if (scene.background.as<EnvironmentBackground>() != nullptr && scene.environment &&
        !scene.environment->file.empty())
        fetch(sky_texture(*scene.environment), MapKind::color);

    std::set<const Material*> seen;
    for (const Part& part : pose.parts) {
        if (!seen.insert(part.material.get()).second || part.material->as<GlslMaterial>() != nullptr) continue;
        for (const MapSlot& slot : map_slots(*part.material))
            if (const auto* image = slot.texture ? std::get_if<ImageTexture>(&slot.texture->type) : nullptr)
                fetch(*image, slot.kind);
    }
}

}  // namespace tintype
