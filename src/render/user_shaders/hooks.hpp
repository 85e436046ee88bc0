#pragma once

#include "render/user_shaders/user_inputs.hpp"

namespace tintype {

struct CompiledHooks {
    UserInputs inputs;
    bool may_discard;
    // With an inspector: options that replace the hooks by ones with probes, and all about those but the program.
    ShaderOptions probed_options{};
    ProbedProgram probed{};
};

// Adds a material's hooks to its shader's options. Throws bad input unless each file defines its function.
CompiledHooks add_hooks(ShaderOptions& options, const Hooks& hooks, const ShaderResources& resources);

}  // namespace tintype
