#pragma once

#include "glsl/text.hpp"

namespace tintype::glsl {

// Whether the compiler defines a macro whose name starts with GL_, such as an extension's.
using CompilerMacros = std::function<bool(const std::string& name)>;

// Expands the macros and resolves the conditionals, so that what follows sees the code that is compiled, and no user's
// macro reaches text that is added later. Every line keeps its number. Of the directives, only #extension and the
// standard pragmas stay. `version` is as after #version. Throws bad input at the file and line.
Text preprocess(Text text, const std::string& version, const CompilerMacros& is_compiler_macro = {});

// Expands an expression with the macros that `text` has defined by the end of `line`.
std::string expand_macros(const Text& text, int line, std::string_view expression, const std::string& version,
                          const CompilerMacros& is_compiler_macro = {});

}  // namespace tintype::glsl
