#pragma once

#include "render/pipeline/pass_layout.hpp"
#include "render/pipeline/pipeline_host.hpp"

// What a pass looks at, and from where.
namespace tintype {

// The view for a pass that draws `size` texels, with OpenGL's standard depth. `face` counts only for a cube.
ViewSettings pass_view(const UserPass& pass, const PassLayout& layout, const PipelineFrame& frame, glm::ivec2 size,
                       int face);

// In the order of the pass's list, or else of the scene. Throws bad input for a name that no object has.
std::vector<const MeshInstance*> drawn_instances(const UserPass& pass, const SceneSnapshot& snapshot);

}  // namespace tintype
