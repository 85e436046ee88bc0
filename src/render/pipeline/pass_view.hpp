#pragma once

#include "render/pipeline/pipeline_state.hpp"

// What a pass looks at, and from where.
namespace tintype {

// The view for one repeat of a pass, into the layer and level that `target` has chosen. The scene's passes get OpenGL's
// standard depth.
ViewSettings pass_view(const CompiledPass& compiled, const PipelineFrame& frame, glm::ivec2 image_size,
                       const gl::Target& target, int repeat);

// In the order of the pass's list, or else of the scene. Throws bad input for a name that no object has.
std::vector<const MeshInstance*> drawn_instances(const UserPass& pass, const SceneSnapshot& snapshot);

}  // namespace tintype
