#pragma once

#include "scene/format/document.hpp"

// The scenes that stand for a model or a shader that is given by itself. `pattern` is the --scene template, or {}.
namespace tintype {

Document document_for_model(const Path& model, Document scene_template);

// The fragment shader fills the image.
Document document_for_shader(const Path& shader, bool is_shadertoy, Document scene_template);

}  // namespace tintype
