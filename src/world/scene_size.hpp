#pragma once

#include "world/world.hpp"

namespace tintype {

// Throws bad input if the objects exceed a limit on geometry. It only counts, and builds no shape or copy. It does load
// models, and stops at the first that exceeds a limit.
void check_scene_size(const Scene& scene, World& world);

}  // namespace tintype
