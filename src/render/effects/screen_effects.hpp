#pragma once

#include "render/effects/effect_context.hpp"

// Built-in effects that look at a pixel's neighbours or at its surface.
namespace tintype {

void apply_effect(const AmbientOcclusion& occlusion, Picture& picture, EffectContext& context);
void apply_effect(const Fxaa& fxaa, Picture& picture, EffectContext& context);
void apply_effect(const Outline& outline, Picture& picture, EffectContext& context);
void apply_effect(const HeatDistortion& heat, Picture& picture, EffectContext& context);
void apply_effect(const Caustics& caustics, Picture& picture, EffectContext& context);

}  // namespace tintype
