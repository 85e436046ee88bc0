#pragma once

#include "render/core/view.hpp"

// What a light sees, for users' own shadow maps.
namespace tintype {

// Whether one flat map covers all that the light reaches: it is directional, or a spot light of up to 60 degrees.
bool fits_one_map(const Light& light);

// A square view that covers `bounds`, with OpenGL's standard depth. A light that is too wide for that looks at them.
ViewSettings light_view(const Light& light, const Bounds& bounds);

// The light with this name or index. Throws bad input if there is none, or if it is ambient.
const Light& find_light(const SceneSnapshot& snapshot, const std::string& name, const SourceLocation& location);

}  // namespace tintype
