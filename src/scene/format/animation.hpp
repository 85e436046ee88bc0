#pragma once

#include "scene/track.hpp"

namespace tintype {

// The document with each track's value at `time`. Before the first key and after the last, the nearest one holds.
Json animate(const Json& document, const std::vector<Track>& tracks, double time);

// Adds an error for each track whose target cannot be animated or rejects the track's value. Returns the warnings of
// the scene with its tracks applied.
Diagnostics check_targets(const Json& document, const std::vector<Track>& tracks, Diagnostics& errors);

}  // namespace tintype
