#include "render/effects/chain.hpp"

#include "base/overloaded.hpp"
#include "render/effects/blurs.hpp"
#include "render/effects/color_effects.hpp"
#include "render/effects/screen_effects.hpp"
#include "render/user/user_effect.hpp"

namespace tintype {
namespace {

CubeTable read_table(const ColorTable& table, Inputs& inputs) {
    return table.file.blaming([&] { return CubeTable(inputs.read(table.file)); });
}

void apply_effect(const ColorTable& table, Picture& picture, EffectContext& context) {
    apply_effect(read_table(table, context.workshop.inputs), picture);
}

}  // namespace

void apply_effects(const Scene& scene, const Backdrop& backdrop, Picture& picture, EffectContext& context) {
    const Effect* last_tonemap = nullptr;
    for (const Effect& effect : scene.effects)
        if (std::holds_alternative<Tonemap>(effect.type)) last_tonemap = &effect;
    if (last_tonemap == nullptr) backdrop.put_behind(picture);
    for (const Effect& effect : scene.effects) {
        context.awaits_background = last_tonemap != nullptr && &effect < last_tonemap &&
                                    scene.background.as<TransparentBackground>() == nullptr;
        std::visit(
            [&](const auto& type) {
                if constexpr (requires { apply_effect(type, picture); })
                    apply_effect(type, picture);
                else
                    apply_effect(type, picture, context);
            },
            effect.type);
        if (&effect == last_tonemap) backdrop.put_behind(picture);
        if (!effect.name.empty()) context.passes[effect.name] = picture.clone();
        context.workshop.heartbeat();
    }
}

int reach_of_effects(const Scene& scene, int height) {
    double reach = 0;
    for (const Effect& effect : scene.effects)
        reach += std::visit(
            Overloaded{[&](const Blur& blur) { return 4 * blur.radius * height + 8; },
                       [&](const Bloom& bloom) { return 3 * bloom.radius * height + 8; },
                       [&](const DepthOfField&) { return widest_confusion * height + 2; },
                       [&](const MotionBlur&) { return longest_half_streak * height + 24; },
                       [&](const AmbientOcclusion& occlusion) { return (occlusion.radius ? 0.25 : 0.1) * height + 6; },
                       [&](const Fxaa&) { return 26.0; },
                       [&](const Outline& outline) { return outline.width * height + 2; },
                       [&](const HeatDistortion& heat) { return heat.strength * height + 2; },
                       [](const auto&) { return 0.0; }},
            effect.type);
    return int(std::min(reach, 1e6));
}

void check_effects(const Scene& scene, Inputs& inputs) {
    for (const Effect& effect : scene.effects) {
        if (const auto* table = std::get_if<ColorTable>(&effect.type)) read_table(*table, inputs);
        const bool needs_flat_image = std::visit(
            []<class Type>(const Type&) {
                return std::is_same_v<Type, DepthOfField> || std::is_same_v<Type, MotionBlur> ||
                       std::is_same_v<Type, AmbientOcclusion> || std::is_same_v<Type, Outline> ||
                       std::is_same_v<Type, Caustics>;
            },
            effect.type);
        if (needs_flat_image && scene.camera.is_panorama())
            throw bad_input(
                effect.place.problem("this effect reads depth in a flat image, so it cannot go with a panorama"));
    }
}

}  // namespace tintype
