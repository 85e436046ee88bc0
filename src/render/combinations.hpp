#pragma once

#include "world/pose.hpp"

namespace tintype {

// Both throw bad input for techniques that cannot go together, and need no context.
void check_combinations(const Pose& pose);
void check_bakeable(const Pose& pose);

}  // namespace tintype
