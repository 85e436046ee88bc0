#pragma once

#include "world/snapshot.hpp"

namespace tintype {

// Both throw bad input for techniques that cannot go together, and need no context.
void check_combinations(const SceneSnapshot& snapshot);
void check_bakeable(const SceneSnapshot& snapshot);

}  // namespace tintype
