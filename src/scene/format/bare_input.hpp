#pragma once

#include "scene/format/document.hpp"
#include "scene/hosts/host.hpp"

// Builds the scene for a model or a shader that is given without one. `scene_template` is the --scene file, or {}.
namespace tintype {

Document document_for_model(const Path& model, Document scene_template);

// Recognises the shader's host by the file's name and contents. Throws bad input.
Document document_for_shader(HostInput& input, Document scene_template);

}  // namespace tintype
