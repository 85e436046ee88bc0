#pragma once

#include "world/world.hpp"

namespace tintype {

// Throws bad input if the objects pass a limit on geometry. It only counts: it builds no shape and places no copy. It
// loads models, and stops at the one that passes the limit.
void check_scene_size(const Scene& scene, World& world);

}  // namespace tintype
