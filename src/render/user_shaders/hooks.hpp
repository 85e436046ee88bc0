#pragma once

#include "render/user_shaders/user_inputs.hpp"

namespace tintype {

// Adds a material's hooks to its shader's options, and returns what feeds them. Throws bad input unless each file
// defines its function.
UserInputs add_hooks(ShaderOptions& options, const Hooks& hooks, const ShaderResources& resources);

}  // namespace tintype
