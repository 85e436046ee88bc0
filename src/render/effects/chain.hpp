#pragma once

#include "render/effects/backdrop.hpp"

namespace tintype {

// Runs the scene's effects in order, with the backdrop after the last `tonemap`, or else before them all.
void apply_effects(const Scene& scene, const Backdrop& backdrop, Picture& picture);

}  // namespace tintype
