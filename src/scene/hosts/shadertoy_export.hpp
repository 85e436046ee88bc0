#pragma once

#include "base/json.hpp"

namespace tintype {

// Whether this is what Shadertoy's site or its API exports, and not a scene.
bool is_shadertoy_export(const Json& json);

// The scene that it stands for. Its media must lie beside it: nothing is downloaded. Throws bad input.
Json scene_of_shadertoy_export(const Json& json);

}  // namespace tintype
