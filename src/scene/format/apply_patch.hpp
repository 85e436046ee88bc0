#pragma once

#include "base/srgb.hpp"
#include "scene/material_patch.hpp"

namespace tintype {

// Sets the keys that the patch gives, and keeps the rest. Throws bad input for a key that the material's type lacks.
void apply_patch(Material& material, const MaterialPatch& patch, Encoding encoding);

}  // namespace tintype
