#pragma once

#include "render/effects/backdrop.hpp"
#include "render/effects/effect_context.hpp"

namespace tintype {

// Runs the scene's effects in order, with the backdrop after the last `tonemap`, or else before them all.
void apply_effects(const Scene& scene, const Backdrop& backdrop, Picture& picture, EffectContext& context);

// How far, in pixels, all the effects together look from a pixel: the margin that a tile needs.
int reach_of_effects(const Scene& scene, int height);

// Throws bad input for an effect that cannot be used, as far as can be told without a context.
void check_effects(const Scene& scene, Inputs& inputs);

}  // namespace tintype
