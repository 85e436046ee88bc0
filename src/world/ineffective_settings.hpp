#pragma once

#include "world/snapshot.hpp"

namespace tintype {

// Warnings about settings that are valid, but cannot do what their author must have meant.
Diagnostics ineffective_settings(const SceneSnapshot& snapshot);

}  // namespace tintype
