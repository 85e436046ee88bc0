#include "render/lighting/light_rig.hpp"

#include "base/sampling.hpp"
#include "render/lighting/fog.hpp"

#include <algorithm>

namespace tintype {
namespace {

bool is_soft(const ShiningLight& shining) {
    return shining.light.shadow != ShadowKind::none && shining.light.size > 0 && !shining.is_sun;
}

// To one point of the light's disc, which faces `subject`.
void move_within_light(ShiningLight& shining, glm::dvec2 point, glm::dvec3 subject) {
    const glm::dvec4 place = shining.place();
    const glm::dvec3 toward = subject * place.w - glm::dvec3(place);
    const glm::dmat4 frame = looking_along({}, toward == glm::dvec3(0) ? glm::dvec3(0, -1, 0) : toward, {0, 1, 0});
    const glm::dvec3 offset = frame * glm::dvec4(point, 0, 0);
    const double radius = shining.light.size / 2;
    std::visit(
        [&]<class Type>(Type& type) {
            if constexpr (std::is_base_of_v<PointLight, Type>) type.position += offset * radius;
            if constexpr (std::is_same_v<DirectionalLight, Type>)
                type.direction = toward + offset * std::tan(glm::radians(radius));
        },
        shining.light.type);
}

}  // namespace

LightRig::LightRig(Workshop& workshop, const Stage& stage, RigSettings settings)
    : workshop_(workshop), stage_(stage), settings_(std::move(settings)) {
    glm::dvec3 ambient(0);
    for (const Light& light : settings_.lights) {
        if (light.is_ambient())
            ambient += light.radiance();
        else
            shining_.push_back({light});
    }
    const Background& background = stage.scene().background;
    add_fog(surroundings_, settings_.fog);
    surroundings_.define_if(!background.type, "REFLECTS_BACKGROUND")
        .set("u_ambient_light", ambient)
        .set("u_backdrop", !background.type ? background.color
                                            : glm::vec3(background.as<TransparentBackground>() != nullptr ? 1 : 0.3F));
    if (stage.drawables.empty() && background.as<EnvironmentBackground>() == nullptr) return;

    const Sky sky = workshop.stores.environments.add_to(surroundings_, workshop, settings_.environment);
    const bool sky_casts =
        settings_.environment && settings_.environment->shadows && stage.any(&Drawable::casts_shadows);
    // The real sun's penumbra is about as wide as the filter of a light's map, which is the more detailed kind.
    constexpr double sharp_sun_degrees = 1.5;
    const bool is_sun_wide = sky.sun && sky.sun->diameter > sharp_sun_degrees;
    if (sky.sun)
        shining_.push_back({{.type = DirectionalLight{-sky.sun->direction},
                             .color = {sky.sun->light},
                             .shadow = sky_casts && !is_sun_wide ? ShadowKind::best : ShadowKind::none,
                             .size = sky.sun->diameter},
                            true});
    if (sky_casts)
        sky_shadows_.emplace(workshop, stage, sky,
                             SkyShadowSettings{settings_.scope, settings_.samples, settings_.variation, is_sun_wide});
    has_soft_shadows_ = std::ranges::any_of(shining_, is_soft);
}

void LightRig::prepare(const Sample& sample) {
    if (sky_shadows_) sky_sample_ = sky_shadows_->recipe_for(sample);
    if (shadows_ && !has_soft_shadows_) return;

    std::vector<ShiningLight> lights = shining_;
    for (std::size_t i = 0; i < lights.size(); ++i)
        if (is_soft(lights[i]))
            move_within_light(lights[i], disc_sample(sample.index, sample.count, 2 + int(i % 16)),
                              stage_.pose.bounds.centre());
    lights_ = {};
    shadows_.reset();  // Its maps can then be used again.
    shadows_.emplace(workshop_, stage_, settings_.scope, lights, lights_);
    add_lights(lights_, std::move(lights), stage_.context.origin);
}

std::size_t LightRig::unranged_light_count() const {
    return std::ranges::count_if(shining_, std::not_fn(&ShiningLight::has_range));
}

}  // namespace tintype
