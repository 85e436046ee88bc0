#pragma once

#include "world/snapshot.hpp"

namespace tintype {

// Warnings about options of the command line that cannot change an image that only the user's shaders draw, as with a
// bare shader. `document` is the scene's JSON, which knows the option that set each value. In doubt, it gives none.
Diagnostics ineffective_options(const SceneSnapshot& snapshot, const Json& document, Inputs& files);

}  // namespace tintype
