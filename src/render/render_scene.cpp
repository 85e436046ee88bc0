#include "render/render_scene.hpp"

#include "render/user/compute.hpp"
#include "render/user/program_material.hpp"

#include <algorithm>

namespace tintype {
namespace {

ViewGlobals globals_of(const SceneSnapshot& snapshot, const Viewpoint& camera, int height) {
    const double pixel = (camera.high.y - camera.low.y) / height;
    return {camera.position(), snapshot.time, camera.position(),
            camera.orthographic ? glm::dvec2(pixel, 0) : glm::dvec2(0, pixel)};
}

}  // namespace

RenderScene::RenderScene(const SceneSnapshot& of_scene, const Viewpoint& camera, int height, Workshop& workshop,
                         const SceneLightmaps& lightmaps)
    : snapshot(of_scene), globals(globals_of(of_scene, camera, height)) {
    workshop.device();
    run_compute_shaders(snapshot, workshop);
    LightmapFitter fitter(snapshot, lightmaps, workshop);
    std::map<const Material*, std::shared_ptr<const MaterialShader>> shaders;
    UserMaterials users_materials;
    for (const MeshInstance& instance : snapshot.instances) {
        InstanceSetup setup{snapshot, instance, int(&instance - snapshot.instances.data()) + 1, globals};
        if (instance.material->as<GlslMaterial>() != nullptr) {
            drawables.push_back(users_materials.drawable(snapshot, instance, setup.number, workshop));
            continue;
        }
        fitter.fit(instance, setup);
        std::shared_ptr<const MaterialShader>& shader = shaders[instance.material.get()];
        if (!shader)
            shader = std::make_shared<MaterialShader>(make_material_shader(*instance.material, workshop, globals));
        for (GeometryVariant& variant :
             geometry_variants(setup.instance, {shader->displaced, shader->tessellated}, globals, workshop))
            drawables.push_back(std::make_unique<BuiltInDrawable>(setup, shader, std::move(variant)));
    }
}

bool RenderScene::any(bool Drawable::*trait) const {
    return std::ranges::any_of(drawables, [&](const auto& drawable) { return *drawable.*trait; });
}

Drawables RenderScene::select(const std::function<bool(const Drawable&)>& is_wanted) const {
    Drawables chosen;
    for (const auto& drawable : drawables)
        if (is_wanted(*drawable)) chosen.push_back(drawable.get());
    return chosen;
}

Drawables RenderScene::visible_in(const View& view) const {
    return select([&](const Drawable& drawable) { return drawable.is_unbounded || view.may_see(drawable.bounds); });
}

ViewSettings RenderScene::view_settings(const Viewpoint& viewpoint, glm::ivec2 size) const {
    std::vector<Bounds> boxes;
    std::ranges::transform(snapshot.instances, std::back_inserter(boxes), &MeshInstance::bounds);
    const bool standard = any(&Drawable::is_user_program);
    glm::dvec2 range = depth_range(viewpoint, boxes, standard ? 1e-3 : 1e-5);
    if (any(&Drawable::is_unbounded)) {
        if (!viewpoint.near) range.x /= standard ? 4 : 100;
        if (!viewpoint.far)
            range.y = std::max(range.y, 8 * (glm::distance(viewpoint.position(), snapshot.bounds.centre()) +
                                             snapshot.bounds.diagonal()));
    }
    return {.viewpoint = viewpoint,
            .size = size,
            .depth_range = range,
            .order = standard ? DepthOrder::standard : DepthOrder::reversed};
}

double position_error(const RenderScene& render_scene) {
    const Bounds& bounds = render_scene.snapshot.bounds;
    return 3e-7 * (glm::distance(bounds.centre(), render_scene.globals.origin) + bounds.diagonal());
}

}  // namespace tintype
