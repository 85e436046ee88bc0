#pragma once

#include "render/effects/effect_context.hpp"

namespace tintype {

void apply_effect(const Blur& blur, Picture& picture, EffectContext& context);
void apply_effect(const Bloom& bloom, Picture& picture, EffectContext& context);
void apply_effect(const DepthOfField& lens, Picture& picture, EffectContext& context);
void apply_effect(const MotionBlur& blur, Picture& picture, EffectContext& context);

// The largest radius of the circle of confusion, and half of the longest streak, as shares of the image's height.
constexpr double largest_circle_of_confusion = 0.04;
constexpr double longest_half_streak = 0.12;

}  // namespace tintype
