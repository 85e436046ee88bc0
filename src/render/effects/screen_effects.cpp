#include "render/effects/screen_effects.hpp"

namespace tintype {

void apply_effect(const AmbientOcclusion& occlusion, Picture& picture, EffectContext& context) {
    ShaderOptions options = context.shader_options(picture, true);
    options.set("u_radius",
                occlusion.radius ? glm::dvec2(*occlusion.radius, 0) : glm::dvec2(0, 0.1 * picture.whole_size.y));
    options.set("u_visibility", context.run("occlusion", options), nearest_clamp).set("u_strength", occlusion.strength);
    picture.pixels = context.download(context.run("apply_occlusion", options));
}

void apply_effect(const Fxaa&, Picture& picture, EffectContext& context) {
    picture.pixels = context.download(context.run("fxaa", context.shader_options(picture)));
}

void apply_effect(const Outline& outline, Picture& picture, EffectContext& context) {
    ImageF ids(picture.pixels.width(), picture.pixels.height());
    std::ranges::transform(context.aovs().instance.pixels(), ids.data(), [&](int instance) {
        const bool shows = instance > 0 && !context.snapshot.instances[instance - 1].material->traits().is_shadow_only;
        return glm::vec4(object_id(context.snapshot, instance), shows ? 1 : 0, 0, 0);
    });
    ShaderOptions options = context.shader_options(picture, true);
    options.set("u_ids", context.upload(ids), nearest_clamp)
        .set("u_color", outline.color)
        .set("u_width", std::max(outline.width * picture.whole_size.y, 1.0))
        .set("u_crease_cosine", std::cos(glm::radians(outline.crease_angle)));
    picture.pixels = context.download(context.run("outline", options));
}

void apply_effect(const HeatDistortion& heat, Picture& picture, EffectContext& context) {
    ShaderOptions options = context.shader_options(picture);
    picture.pixels = context.download(
        context.run("heat_distortion",
                    options.set("u_heat", glm::dvec3(heat.strength, heat.size, heat.speed * context.snapshot.time))));
}

void apply_effect(const Caustics& caustics, Picture& picture, EffectContext& context) {
    ShaderOptions options = context.shader_options(picture, true);
    options.set("u_eye_to_cells", context.view.viewpoint.to_world / caustics.size)
        .set("u_caustics", glm::dvec3(caustics.strength, caustics.speed * context.snapshot.time,
                                      caustics.level.value_or(1e30) / caustics.size));
    picture.pixels = context.download(context.run("caustics", options));
}

}  // namespace tintype
