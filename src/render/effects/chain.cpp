#include "render/effects/chain.hpp"

#include "base/overloaded.hpp"
#include "base/profile.hpp"
#include "render/debug/pass_observer.hpp"
#include "render/effects/blurs.hpp"
#include "render/effects/color_effects.hpp"
#include "render/effects/screen_effects.hpp"
#include "render/effects/user_effects.hpp"

#include <algorithm>
#include <utility>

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

// A Shadertoy's channels are not searched, so it always counts.
bool may_read_the_first_picture(const Effect& effect) {
    const auto is_render = [](const auto& entry) {
        const auto* reference = std::get_if<TextureReference>(&entry.second->type);
        return reference != nullptr && reference->name == "@render";
    };
    const ShaderInputs* inputs = effect.shader_inputs();
    return std::holds_alternative<Shadertoy>(effect.type) ||
           (inputs != nullptr && std::ranges::any_of(inputs->textures, is_render));
}

}  // namespace

bool has_user_effects(std::span<const Effect> effects) {
    return std::ranges::any_of(effects, [](const Effect& effect) { return effect.shader_inputs() != nullptr; });
}

void apply_effects(const Scene& scene, const Backdrop& backdrop, const std::string& frame_label, Picture& picture,
                   EffectContext& context) {
    const ProfileScope phase("background and effects");
    const bool lacks_background = !picture.has_background;
    const Effect* last_tonemap = nullptr;
    for (const Effect& effect : scene.effects)
        if (std::holds_alternative<Tonemap>(effect.type) && lacks_background) last_tonemap = &effect;
    if (last_tonemap == nullptr && lacks_background) backdrop.put_behind(picture);
    if (std::ranges::any_of(scene.effects, may_read_the_first_picture)) context.first_picture = picture.clone();
    const UserShaderState& state = context.resources.state;
    if (state.observer != nullptr && lacks_background)
        state.observer->after_built_in(frame_label, picture.pixels, true);
    for (const Effect& effect : scene.effects) {
        if (state.inspector != nullptr)
            state.inspector->pass.feeds_later_shaders =
                has_user_effects({&effect + 1, std::to_address(scene.effects.end())});
        // Only users' shaders can read negative light.
        if (effect.shader_inputs() == nullptr && std::exchange(picture.written, nullptr)) clamp_colors(picture.pixels);
        context.awaits_background = last_tonemap != nullptr && &effect < last_tonemap &&
                                    scene.background.as<TransparentBackground>() == nullptr;
        std::visit(
            [&](const auto& type) {
                if constexpr (requires { apply_effect(type, picture); })
                    apply_effect(type, picture);
                else if constexpr (requires { type.inputs; })
                    apply_user_effect(effect, picture, context);
                else
                    apply_effect(type, picture, context);
            },
            effect.type);
        if (state.observer != nullptr && effect.shader_inputs() == nullptr)
            state.observer->after_built_in(label_of(effect, scene.effects), picture.pixels, false);
        if (&effect == last_tonemap) backdrop.put_behind(picture);
        if (!effect.name.empty()) context.named_pictures[effect.name] = picture.clone();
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
            effect.location.fail("this effect reads depth in a flat image, so it cannot go with a panorama");
    }
}

}  // namespace tintype
