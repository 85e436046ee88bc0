#pragma once

#include "world/viewpoint.hpp"

namespace tintype {

// The scene's camera. What it leaves open is chosen so that everything in all of `poses` is in view, with a margin.
Viewpoint place_camera(const Scene& scene, std::span<const Pose> poses);

}  // namespace tintype
