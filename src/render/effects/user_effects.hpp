#pragma once

#include "render/effects/effect_context.hpp"

// Users' own effects. Each is translated into passes, and planned and run as the scene's passes are.
namespace tintype {

void apply_user_effect(const Effect& effect, Picture& picture, EffectContext& context);

// Throws the errors that applying them to this view would throw, and draws nothing.
void check_user_effects(const DrawResources& resources, const RenderScene& render_scene, const View& view);

// What messages call any effect: its name, or else its type, with its number if that is not enough.
std::string label_of(const Effect& effect, const std::vector<Effect>& all);

}  // namespace tintype
