#pragma once

#include "glsl/stage.hpp"

#include <string>

namespace tintype::glsl {

// Makes the variables and `out` parameters of preprocessed GLSL start at zero, as they do in WebGL. Global arrays and
// structs are zeroed on entering `entry_point`. It also applies with_defined_results(). Every line keeps its number.
std::string with_zeroed_variables(std::string_view text, std::string_view entry_point = "main");

// The same for a whole stage's outputs and `shared` variables, which cannot have initialisers.
std::string with_zeroed_outputs(std::string_view text, Stage stage);

// Replaces each fixed-function input of a fragment shader, such as gl_TexCoord[0], with zero if the text of the stages
// before it never writes that.
std::string without_unwritten_inputs(std::string_view fragment, std::string_view earlier_stages);

}  // namespace tintype::glsl
