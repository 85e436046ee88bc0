#pragma once

#include <string>

// GLSL leaves some results undefined, and llvmpipe takes that literally where its compiler can see the case: the value
// is then whatever a register or the stack held, even from an earlier job.
namespace tintype::glsl {

// Gives each of these a result, in preprocessed GLSL. Every line keeps its number.
//   - A division by zero gives what IEEE 754 says.
//   - smoothstep() with equal edges is a step.
//   - An index outside an array or a matrix is clamped.
//   - A function that ends without `return` gives zero, once with_zeroed_variables() has run.
// Text that does not parse is left to the compiler.
std::string with_defined_results(std::string_view text);

// The functions that such a text calls, which must come before it. `version` is that of its #version line.
std::string defining_functions(std::string_view text, const std::string& version);

}  // namespace tintype::glsl
