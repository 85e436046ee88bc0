#pragma once

#include "glsl/text.hpp"

namespace tintype::glsl {

// The errors in a compiler's log for `text`, each at its own file and line. If the log names no line, it becomes one
// error whose message starts with `what`.
Diagnostics errors_in_log(const std::string& log, const Text& text, const std::string& what);

}  // namespace tintype::glsl
