#pragma once

#include "render/effects/backdrop.hpp"
#include "render/effects/effect_context.hpp"

namespace tintype {

// Runs the scene's effects in order, with the backdrop after the last `tonemap`, or else before them all. An observer
// is first shown the built-in frame, under `frame_label`.
void apply_effects(const Scene& scene, const Backdrop& backdrop, const std::string& frame_label, Picture& picture,
                   EffectContext& context);

// How many pixels away all the effects together may read. A tile needs this much margin.
int reach_of_effects(const Scene& scene, int height);

// Throws bad input for an effect that cannot be used, as far as that is known without the driver.
void check_effects(const Scene& scene, Inputs& inputs);

bool has_user_effects(std::span<const Effect> effects);

}  // namespace tintype
