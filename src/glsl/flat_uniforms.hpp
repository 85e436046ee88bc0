#pragma once

#include "glsl/text.hpp"

namespace tintype::glsl {

// Makes the vertex shader read the fragment shader's uniforms, and pass them on as flat varyings. At most `components`
// numbers are passed, the smallest uniforms first. Both texts must be preprocessed. No result changes.
void pass_uniforms_as_varyings(Text& vertex, Text& fragment, int components);

}  // namespace tintype::glsl
