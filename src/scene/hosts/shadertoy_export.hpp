#pragma once

#include "base/json.hpp"

namespace tintype {

// Whether the JSON is an export from Shadertoy's site or API, and not a tintype scene.
bool is_shadertoy_export(const Json& json);

// Converts an export to a scene. Its media files must be beside it, as nothing is downloaded. Throws bad input.
Json scene_of_shadertoy_export(const Json& json);

}  // namespace tintype
