#pragma once

#include "glsl/text.hpp"

namespace tintype::glsl {

// Blanks the functions that main() never calls, so that the driver need not compile them. The text must be
// preprocessed. Every line keeps its number.
Text without_unused_functions(Text text);

}  // namespace tintype::glsl
