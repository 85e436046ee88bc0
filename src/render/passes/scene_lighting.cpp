#include "render/passes/scene_lighting.hpp"

#include "base/sampling.hpp"
#include "render/lighting/fog.hpp"

#include <algorithm>

namespace tintype {

SceneLighting::SceneLighting(const LightingResources& resources, const RenderScene& render_scene,
                             LightingSettings settings)
    : resources_(resources), render_scene_(render_scene), settings_(std::move(settings)) {
    glm::dvec3 ambient(0);
    for (const Light& light : settings_.lights) {
        if (light.is_ambient())
            ambient += light.radiance();
        else
            lights_.push_back({light});
    }
    const Background& background = render_scene.scene().background;
    add_fog(indirect_, settings_.fog);
    indirect_.define_if(!background.type, "REFLECTS_BACKGROUND")
        .set("u_ambient_light", ambient)
        .set("u_backdrop", !background.type ? background.color
                                            : glm::vec3(background.as<TransparentBackground>() != nullptr ? 1 : 0.3F));
    if (render_scene.drawables.empty() && background.as<EnvironmentBackground>() == nullptr) return;

    const Sky sky = resources.environments.add_to(indirect_, settings_.environment);
    const bool sky_casts =
        settings_.environment && settings_.environment->shadows && render_scene.any(&Drawable::casts_shadows);
    // A narrow sun gets an ordinary shadow map, which is more detailed than the sky's. That map's filter is about as
    // wide as the real sun's penumbra.
    constexpr double sharp_sun_degrees = 1.5;
    const bool is_sun_wide = sky.sun && sky.sun->diameter > sharp_sun_degrees;
    if (sky.sun)
        lights_.push_back({{.type = DirectionalLight{-sky.sun->direction},
                            .color = {sky.sun->light},
                            .shadow = sky_casts && !is_sun_wide ? ShadowKind::best : ShadowKind::none,
                            .size = sky.sun->diameter},
                           true});
    if (sky_casts)
        sky_shadows_.emplace(resources.gpu, resources.meshes, render_scene, sky,
                             SkyShadowSettings{settings_.scope, settings_.samples, settings_.variation, is_sun_wide});
    has_soft_shadows_ = std::ranges::any_of(lights_, &LightInstance::has_soft_shadow);
}

void SceneLighting::prepare(const Sample& sample) {
    if (sky_shadows_) sky_sample_ = sky_shadows_->shader_options(sample);
    if (shadows_ && !has_soft_shadows_) return;

    std::vector<LightInstance> lights = lights_;
    for (std::size_t i = 0; i < lights.size(); ++i)
        if (lights[i].has_soft_shadow())
            lights[i].jitter(disc_sample(sample.index, sample.count, 2 + int(i % 16)),
                             render_scene_.snapshot.bounds.centre());
    direct_ = {};
    shadows_.reset();  // This returns its maps to the pool before new ones are taken.
    shadows_.emplace(resources_.gpu, render_scene_, settings_.scope, lights, direct_);
    add_lights(direct_, std::move(lights), render_scene_.globals.origin);
}

gl::Texture SceneLighting::draw_shadow_masks(const View& view, const Drawables& opaque) const {
    if (shadows_->masks.empty()) return {};
    return draw_masks(resources_.gpu, resources_.meshes, render_scene_, shadows_->masks, view, opaque);
}

std::size_t SceneLighting::unranged_light_count() const {
    return std::ranges::count_if(lights_, std::not_fn(&LightInstance::has_range));
}

}  // namespace tintype
