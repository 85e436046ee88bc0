#pragma once

#include "regress/models/surface_changes.hpp"

namespace tintype {

// The clips that are lost, or that move the model otherwise. `surfaces` is the result for `at_rest`.
std::vector<std::string> clip_changes(const ScenePair& at_rest, const SurfaceChanges& surfaces);

}  // namespace tintype
