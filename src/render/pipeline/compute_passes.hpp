#pragma once

#include "render/user_shaders/shader_resources.hpp"

namespace tintype {

// The scene's pipeline, after a pass for each entry of its `compute`, in the order of their names.
Pipeline with_compute_passes(const Scene& scene, const ShaderResources& resources);

}  // namespace tintype
