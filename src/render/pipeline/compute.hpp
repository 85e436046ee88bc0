#pragma once

#include "render/pipeline/shader_resources.hpp"

namespace tintype {

// Runs the scene's compute shaders for every frame from 0 through the snapshot's, in the order of their names. They
// read each other's results through `resources.compute`, so that must be the same object as `outputs`.
void run_compute_shaders(const SceneSnapshot& snapshot, const ShaderResources& resources, ComputeOutputs& outputs);

}  // namespace tintype
