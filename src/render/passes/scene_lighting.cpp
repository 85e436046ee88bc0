#include "render/passes/scene_lighting.hpp"

#include "render/lighting/fog.hpp"
#include "render/passes/packed_surface.hpp"
#include "render/user_shaders/light_view.hpp"

#include <algorithm>

namespace tintype {

Traced traced_light(const RenderScene& render_scene) {
    const Scene& scene = render_scene.scene();
    if (!render_scene.any(&Drawable::takes_traced_light)) return Traced::nothing;
    if (scene.trace) return Traced::everything;
    const bool sky_casts =
        scene.environment && scene.environment->shadows && render_scene.any(&Drawable::casts_shadows);
    return sky_casts ? Traced::environment : Traced::nothing;
}

SceneLighting::SceneLighting(const LightingResources& resources, const RenderScene& render_scene,
                             LightingSettings settings)
    : resources_(resources), render_scene_(render_scene), settings_(std::move(settings)) {
    glm::dvec3 ambient(0);
    for (Light light : settings_.lights) {
        if (light.is_ambient()) {
            if (light.shadow == ShadowKind::none) ambient += light.radiance();
            continue;
        }
        if (light.shadow == ShadowKind::traced) light.shadow = ShadowKind::none;
        lights_.push_back({light});
    }
    const Background& background = render_scene.scene().background;
    add_fog(indirect_, settings_.fog);
    if (settings_.traced != Traced::nothing) indirect_.generate("packed_surface", packed_surface_glsl());
    indirect_.define_if(!background.type, "REFLECTS_BACKGROUND")
        .define_if(render_scene.scene().has_bright_field() && render_scene.any(&Drawable::refracts), "BRIGHT_FIELD")
        .define_if(settings_.traced != Traced::nothing, "TRACED")
        .define_if(std::ranges::any_of(settings_.lights, &Light::is_ambient), "AMBIENT_LIGHT")
        .set("u_relief_lights", std::vector<glm::vec4>(4))
        .set("u_ambient_light", ambient)
        .set("u_backdrop", backdrop());
    if (render_scene.drawables.empty() && background.as<EnvironmentBackground>() == nullptr) return;

    const Sky sky = resources.environments.add_to(indirect_, settings_.environment);
    if (sky.sun && settings_.traced == Traced::nothing) lights_.push_back({sky.sun_light(), true});
    has_soft_shadows_ = std::ranges::any_of(lights_, &LightInstance::has_soft_shadow);
}

glm::vec3 SceneLighting::backdrop() const {
    const Background& background = render_scene_.scene().background;
    return !background.type ? background.color
                            : glm::vec3(background.as<TransparentBackground>() != nullptr ? 1 : 0.3F);
}

void SceneLighting::prepare(const Sample& sample) {
    if (shadows_ && !has_soft_shadows_) return;

    std::vector<LightInstance> lights = lights_;
    jitter_lights(lights, sample, render_scene_.snapshot.bounds.centre());
    direct_ = {};
    shadows_.reset();  // This returns its maps to the pool before new ones are taken.
    shadows_.emplace(resources_.gpu, render_scene_, settings_.scope, lights, direct_);
    if (settings_.traced == Traced::everything) lights.clear();  // They were needed only for users' shadow maps.
    add_lights(direct_, std::move(lights), render_scene_.globals.origin);
}

void SceneLighting::prepare_without_shadows() {
    check_shadows(render_scene_, settings_.scope, lights_);
    add_lights(direct_, settings_.traced == Traced::everything ? std::vector<LightInstance>() : lights_,
               render_scene_.globals.origin);
}

bool SceneLighting::can_draw_user_shadow_map() const {
    return std::ranges::any_of(lights_, fits_one_map, &LightInstance::light);
}

gl::Texture SceneLighting::draw_shadow_masks(const View& view, const Drawables& opaque) const {
    if (shadows_->masks.empty()) return {};
    return draw_masks(resources_.gpu, resources_.meshes, render_scene_, shadows_->masks, view, opaque);
}

void SceneLighting::draw_sky(const View& view, const gl::Texture& color) const {
    if (render_scene_.scene().background.as<EnvironmentBackground>() == nullptr) return;
    const ShaderOptionList options{&render_scene_.sky_background, &indirect_, &view.shader_options()};
    resources_.gpu.draw_fullscreen("lighting/sky.frag", options, {.colors = {color}}, gl::Blend::under);
}

std::size_t SceneLighting::unranged_light_count() const {
    return std::ranges::count_if(lights_, std::not_fn(&LightInstance::has_range));
}

}  // namespace tintype
