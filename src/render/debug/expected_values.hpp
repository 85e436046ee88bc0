#pragma once

#include "render/core/pass_outputs.hpp"
#include "scene/scene.hpp"

// The entries of a scene's `expect` that are about targets and buffers. Both functions throw bad input.
namespace tintype {

// Checks that the targets and buffers exist.
void check_expected_values(const Scene& scene);

// A line for each entry that does not hold.
std::vector<std::string> unmet_values(const TestSettings& test, const PassOutputs& outputs);

}  // namespace tintype
