#include "render/pipeline/lit_scene.hpp"

#include "render/bake/lightmap_baker.hpp"
#include "render/rays/traced_frame.hpp"
#include "render/rays/traced_image.hpp"
#include "world/framing.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace tintype {

LitScene::LitScene(const DrawResources& resources, std::shared_ptr<const SceneSnapshot> snapshot,
                   const Viewpoint& camera, int height, const PassOutputs& outputs, BakedLights baked)
    : resources_(resources), snapshot_(std::move(snapshot)),
      render_scene_(build_scene(resources, *snapshot_, camera, height, outputs,
                                baked == BakedLights::traced
                                    ? bake_scene_lights(resources, *snapshot_, camera, outputs)
                                    : SceneLightmaps{.for_baking = !plan_baked_lights(*snapshot_).groups.empty()})),
      traced_(traced_light(*render_scene_)) {}

void LitScene::light_for(const ViewSettings& view, const Camera& camera) {
    const Scene& scene = *snapshot_->scene;
    const bool looks_around =
        camera.is_panorama() || (traced_ == Traced::nothing && render_scene_->any(&Drawable::reflects));
    const bool looks_elsewhere = looks_around || camera.stereo || camera.aperture > 0;
    LightingSettings settings{{}, scene.environment, scene.fog, {view, looks_elsewhere, looks_around}, traced_};
    std::ranges::remove_copy_if(snapshot_->lights, std::back_inserter(settings.lights), is_baked);
    if (settings.fog && camera.is_panorama()) settings.fog->distance = FogDistance::radial;
    // On a turntable and in named views, the studio turns with the camera.
    if (settings.environment && settings.environment->is_studio() && (camera.turn || camera.view))
        settings.environment->turn =
            glm::dmat3(glm::rotate(glm::dmat4(1), glm::radians(camera.turn.value_or(0)), {0, 1, 0})) *
            studio_turn(camera);
    lighting_.reset();  // This returns its maps to the pool before new ones are taken.
    lighting_ = std::make_unique<SceneLighting>(resources_, *render_scene_, std::move(settings));
    for (const auto& drawable : render_scene_->drawables)
        if (drawable->user_shadow_map && !lighting_->can_draw_user_shadow_map())
            drawable->user_shadow_map->fail("@shadow_map needs a directional or spot light");
}

const trace::LitShapes& LitScene::rays(int index, int times) {
    if (!rays_) rays_ = make_ray_scene(resources_, *render_scene_, *lighting_, index, times);
    lighting_->set_relief_lights(rays_->lighting.relief_positions);
    return *rays_;
}

gl::Target LitScene::draw(const View& view, const FrameOptions& options) {
    RenderContext& gpu = resources_.gpu;
    if (traced_ == Traced::nothing) return render_view(gpu, *render_scene_, *lighting_, view, options);
    TracedImage image(gpu, 1, resources_.result);
    image.add(*render_scene_, *lighting_, rays(), view, options);
    return draw_over_traced_light(gpu, *render_scene_, *lighting_, view, image.develop(), options);
}

void LitScene::check(const View& view) {
    if (is_lit()) lighting_->prepare_without_shadows();
    const gl::Target nothing{.size_if_empty = view.size};
    const Pass pass{is_lit() ? Output::color : Output::shadow, view, nothing, view.depth_test(true),
                    is_lit() ? lighting_->shader_options() : ShaderOptionList()};
    for (const Drawable* drawable : render_scene_->visible_in(view)) drawable->check(resources_.gpu, pass);
}

}  // namespace tintype
