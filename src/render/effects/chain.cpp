#include "render/effects/chain.hpp"

#include "base/overloaded.hpp"
#include "render/effects/blurs.hpp"
#include "render/effects/color_effects.hpp"
#include "render/effects/glsl_effect.hpp"
#include "render/effects/screen_effects.hpp"

namespace tintype {
namespace {

CubeLut read_table(const ColorLut& table, Inputs& inputs) {
    return table.file.with_error_location([&] { return CubeLut(inputs.read(table.file)); });
}

void apply_effect(const ColorLut& table, Picture& picture, EffectContext& context) {
    apply_effect(read_table(table, context.resources.files), picture);
}

struct EffectNeeds {
    double reach = 0;  // How far it reads around a pixel, in pixels.
    bool flat_depth = false;
};

// An effect that takes an EffectContext does not compile until it is listed here.
EffectNeeds needs_of(const Effect& effect, int height) {
    return std::visit<EffectNeeds>(
        Overloaded{[&](const Blur& blur) { return EffectNeeds{4 * blur.radius * height + 8}; },
                   [&](const Bloom& bloom) { return EffectNeeds{3 * bloom.radius * height + 8}; },
                   [&](const DepthOfField&) {
                       return EffectNeeds{largest_circle_of_confusion * height + 2, true};
                   },
                   [&](const MotionBlur&) {
                       return EffectNeeds{longest_half_streak * height + 24, true};
                   },
                   [&](const AmbientOcclusion& occlusion) {
                       return EffectNeeds{(occlusion.radius ? 0.25 : 0.1) * height + 6, true};
                   },
                   [&](const Fxaa&) { return EffectNeeds{26}; },
                   [&](const Outline& outline) {
                       return EffectNeeds{outline.width * height + 2, true};
                   },
                   [&](const HeatDistortion& heat) { return EffectNeeds{heat.strength * height + 2}; },
                   [](const Caustics&) {
                       return EffectNeeds{0, true};
                   },
                   []<class Type>(const Type&) {
                       static_assert(requires(Type type, Picture picture) { apply_effect(type, picture); } ||
                                     std::is_same_v<Type, ColorLut> || std::is_same_v<Type, GlslEffect> ||
                                     std::is_same_v<Type, Shadertoy>);
                       return EffectNeeds{};
                   }},
        effect.type);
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
        context.gpu.keep_alive();
    }
}

int reach_of_effects(const Scene& scene, int height) {
    double reach = 0;
    for (const Effect& effect : scene.effects) reach += needs_of(effect, height).reach;
    return int(std::min(reach, 1e6));
}

void check_effects(const Scene& scene, Inputs& inputs) {
    for (const Effect& effect : scene.effects) {
        if (const auto* table = std::get_if<ColorLut>(&effect.type)) read_table(*table, inputs);
        if (scene.camera.is_panorama() && needs_of(effect, scene.image.height).flat_depth)
            throw bad_input(
                effect.location.error("this effect reads depth in a flat image, so it cannot go with a panorama"));
    }
}

}  // namespace tintype
