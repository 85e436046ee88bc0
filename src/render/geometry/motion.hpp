#pragma once

#include "world/snapshot.hpp"

namespace tintype {

// The snapshot `now` for the pass that draws motion vectors. Each vertex, or each of very many copies, carries how far
// it moves from `earlier` to `later`.
SceneSnapshot with_motion(const SceneSnapshot& now, const SceneSnapshot& earlier, const SceneSnapshot& later);

}  // namespace tintype
