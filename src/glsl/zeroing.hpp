#pragma once

#include <string>

namespace tintype::glsl {

// Makes the variables and `out` parameters of preprocessed GLSL start at zero, as they do in WebGL. Global arrays and
// structs are zeroed on entering `entry_point`. Every line keeps its number.
std::string with_zeroed_variables(std::string_view text, std::string_view entry_point = "main");

}  // namespace tintype::glsl
