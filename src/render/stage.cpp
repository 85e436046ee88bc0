#include "render/stage.hpp"

#include "render/lighting/fog.hpp"
#include "render/lighting/lights.hpp"
#include "render/materials/built_in.hpp"
#include "render/materials/maps.hpp"

#include <set>

namespace tintype {

Stage::Stage(const Pose& posed, glm::dvec3 render_origin, Workshop& workshop) : pose(posed), origin(render_origin) {
    workshop.device();
    std::map<const Material*, std::shared_ptr<const Surfacing>> surfacings;
    for (const Part& part : pose.parts) {
        std::shared_ptr<const Surfacing>& surfacing = surfacings[part.material.get()];
        if (!surfacing) surfacing = std::make_shared<Surfacing>(make_surfacing(*part.material, workshop));
        drawables.push_back(
            std::make_unique<BuiltInDrawable>(part, int(drawables.size()) + 1, surfacing, origin, workshop));
    }
    workshop.stores.environments.add_to(lighting, workshop, scene().environment);
    add_lights(lighting, pose.lights, origin);
    add_fog(lighting, scene().fog);
}

Drawables Stage::visible_in(const View& view) const {
    Drawables visible;
    for (const auto& drawable : drawables)
        if (view.may_see(drawable->bounds)) visible.push_back(drawable.get());
    return visible;
}

ViewSettings Stage::view_settings(const Viewpoint& viewpoint, glm::ivec2 size) const {
    std::vector<Bounds> boxes;
    for (const auto& drawable : drawables) boxes.push_back(drawable->bounds);
    return {.viewpoint = viewpoint, .size = size, .depth_range = depth_range(viewpoint, boxes)};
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
    if (!wait) workshop.stores.environments.prefetch(workshop, scene.environment);
    if (wait && scene.environment) workshop.stores.environments.check(workshop, *scene.environment);
    if (scene.background.as<EnvironmentBackground>() != nullptr && scene.environment &&
        !scene.environment->file.empty())
        fetch(sky_texture(*scene.environment), MapKind::color);

    std::set<const Material*> seen;
    for (const Part& part : pose.parts) {
        if (!seen.insert(part.material.get()).second) continue;
        for (const MapSlot& slot : map_slots(*part.material))
            if (const auto* image = slot.texture ? std::get_if<ImageTexture>(&slot.texture->type) : nullptr)
                fetch(*image, slot.kind);
    }
}

}  // namespace tintype
