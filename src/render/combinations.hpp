#pragma once

#include "world/snapshot.hpp"

namespace tintype {

// Both throw bad input for techniques that cannot be combined. Neither starts the driver.
void check_combinations(const SceneSnapshot& snapshot);
void check_bakeable(const SceneSnapshot& snapshot);

}  // namespace tintype
