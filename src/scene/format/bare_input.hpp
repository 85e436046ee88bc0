#pragma once

#include "scene/format/document.hpp"

// Builds the scene for a model or a shader that is given without one. `scene_template` is the --scene file, or {}.
namespace tintype {

Document document_for_model(const Path& model, Document scene_template);

// The fragment shader fills the image.
Document document_for_shader(const Path& shader, bool is_shadertoy, Document scene_template);

}  // namespace tintype
