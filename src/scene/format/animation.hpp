#pragma once

#include "scene/track.hpp"

namespace tintype {

// The document with each track's value at `time`. Before the first key and after the last, the nearest one holds.
Json animate(const Json& document, const std::vector<Track>& tracks, double time);

// Adds an error for a target that cannot be animated, or a value that it does not take. Returns the
// warnings of the scene with its tracks applied.
Diagnostics check_targets(const Json& document, const std::vector<Track>& tracks, Diagnostics& errors);

}  // namespace tintype
