#include "render/lighting/scene_lighting.hpp"

#include "base/sampling.hpp"
#include "render/lighting/fog.hpp"

#include <algorithm>

namespace tintype {
namespace {

bool is_soft(const LightInstance& instance) {
    return instance.light.shadow != ShadowKind::none && instance.light.size > 0 && !instance.is_sun;
}

// To one point of the light's disc, which faces `subject`.
void move_within_light(LightInstance& instance, glm::dvec2 point, glm::dvec3 subject) {
    const glm::dvec4 position = instance.homogeneous_position();
    const glm::dvec3 toward = subject * position.w - glm::dvec3(position);
    const glm::dmat4 frame = looking_along({}, toward == glm::dvec3(0) ? glm::dvec3(0, -1, 0) : toward, {0, 1, 0});
    const glm::dvec3 offset = frame * glm::dvec4(point, 0, 0);
    const double radius = instance.light.size / 2;
    std::visit(
        [&]<class Type>(Type& type) {
            if constexpr (std::is_base_of_v<PointLight, Type>) type.position += offset * radius;
            if constexpr (std::is_same_v<DirectionalLight, Type>)
                type.direction = toward + offset * std::tan(glm::radians(radius));
        },
        instance.light.type);
}

}  // namespace

SceneLighting::SceneLighting(Workshop& workshop, const RenderScene& render_scene, LightingSettings settings)
    : workshop_(workshop), render_scene_(render_scene), settings_(std::move(settings)) {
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

    const Sky sky = workshop.cache.environments.add_to(indirect_, workshop, settings_.environment);
    const bool sky_casts =
        settings_.environment && settings_.environment->shadows && render_scene.any(&Drawable::casts_shadows);
    // The real sun's penumbra is about as wide as the filter of a light's map, which is the more detailed kind.
    constexpr double sharp_sun_degrees = 1.5;
    const bool is_sun_wide = sky.sun && sky.sun->diameter > sharp_sun_degrees;
    if (sky.sun)
        lights_.push_back({{.type = DirectionalLight{-sky.sun->direction},
                            .color = {sky.sun->light},
                            .shadow = sky_casts && !is_sun_wide ? ShadowKind::best : ShadowKind::none,
                            .size = sky.sun->diameter},
                           true});
    if (sky_casts)
        sky_shadows_.emplace(workshop, render_scene, sky,
                             SkyShadowSettings{settings_.scope, settings_.samples, settings_.variation, is_sun_wide});
    has_soft_shadows_ = std::ranges::any_of(lights_, is_soft);
}

void SceneLighting::prepare(const Sample& sample) {
    if (sky_shadows_) sky_sample_ = sky_shadows_->shader_options(sample);
    if (shadows_ && !has_soft_shadows_) return;

    std::vector<LightInstance> lights = lights_;
    for (std::size_t i = 0; i < lights.size(); ++i)
        if (is_soft(lights[i]))
            move_within_light(lights[i], disc_sample(sample.index, sample.count, 2 + int(i % 16)),
                              render_scene_.snapshot.bounds.centre());
    direct_ = {};
    shadows_.reset();  // Its maps can then be used again.
    shadows_.emplace(workshop_, render_scene_, settings_.scope, lights, direct_);
    add_lights(direct_, std::move(lights), render_scene_.globals.origin);
}

std::size_t SceneLighting::unranged_light_count() const {
    return std::ranges::count_if(lights_, std::not_fn(&LightInstance::has_range));
}

}  // namespace tintype
