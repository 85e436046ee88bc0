#pragma once

#include "world/snapshot.hpp"

namespace tintype {

// The same shapes, with each point's movement from `earlier` to `later` as its vertex colour.
SceneSnapshot motion_as_color(const SceneSnapshot& now, const SceneSnapshot& earlier, const SceneSnapshot& later);

}  // namespace tintype
