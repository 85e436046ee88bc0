#pragma once

#include "render/user_shaders/built_in_uniforms.hpp"

namespace tintype {

// A scene's value as numbers for a uniform: numbers, arrays, "#rrggbb" colours and "@" names. Colours are decoded by
// `encoding`. Throws bad input unless the value suits the uniform.
std::vector<double> uniform_numbers(const Setting& setting, const gl::Variable& uniform,
                                    const BuiltInUniforms& built_ins, Encoding encoding);

// A hint on how to feed the uniform `name` of the shader at `location`.
std::string feeding_hint(const gl::Variable& uniform, const std::string& name, const SourceLocation& location);

// A hint on how to give the shader at `location` a JSON value, in its "textures" or another such section.
std::string how_to_set(const SourceLocation& location, std::string_view section, const std::string& key,
                       std::string_view value);

}  // namespace tintype
