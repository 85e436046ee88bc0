#pragma once

#include "render/effects/effect_context.hpp"

// Users' own effects. Each is translated into passes.
namespace tintype {

void apply_effect(const GlslEffect& effect, Picture& picture, EffectContext& context);
void apply_effect(const Shadertoy& effect, Picture& picture, EffectContext& context);

}  // namespace tintype
