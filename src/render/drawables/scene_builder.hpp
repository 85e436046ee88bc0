#pragma once

#include "render/core/render_scene.hpp"
#include "render/drawables/lightmap_binder.hpp"

namespace tintype {

// Uploads a snapshot's meshes and textures, and makes its drawables. The level of detail suits `camera` with an image
// `height` pixels high. Materials may read `outputs`. `snapshot` must outlive the result.
std::unique_ptr<const RenderScene> build_scene(const ShaderResources& job, const SceneSnapshot& snapshot,
                                               const Viewpoint& camera, int height, const PassOutputs& outputs,
                                               const SceneLightmaps& lightmaps = {});

}  // namespace tintype
