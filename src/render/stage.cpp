#include "render/stage.hpp"

#include "render/user/compute.hpp"
#include "render/user/program_material.hpp"

#include <algorithm>

namespace tintype {
namespace {

ViewContext context_of(const Pose& pose, const Viewpoint& camera, int height) {
    const double pixel = (camera.high.y - camera.low.y) / height;
    return {camera.position(), pose.time, camera.position(),
            camera.orthographic ? glm::dvec2(pixel, 0) : glm::dvec2(0, pixel)};
}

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

double position_error(const Stage& stage) {
    const Bounds& bounds = stage.pose.bounds;
    return 3e-7 * (glm::distance(bounds.centre(), stage.context.origin) + bounds.diagonal());
}

}  // namespace tintype
