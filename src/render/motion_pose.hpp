#pragma once

#include "world/pose.hpp"

namespace tintype {

// The same shapes, with each point's movement from `earlier` to `later` as its vertex colour.
Pose motion_as_color(const Pose& now, const Pose& earlier, const Pose& later);

}  // namespace tintype
