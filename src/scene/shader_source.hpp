#pragma once

#include "base/fields.hpp"
#include "glsl/text.hpp"

namespace tintype {

// A file, or GLSL that is written in the scene.
struct ShaderPart {
    FileRef file{};
    std::string code{};
    SourceLocation location{};

    void describe(Fields& f);
};

// The parts of one stage, which are joined as glShaderSource joins its strings.
using ShaderSource = std::vector<ShaderPart>;

// Accepts a path, {"code": ...}, or an array of those.
Slot source_slot(ShaderSource& target);

// A stage's text with its includes, or else its SPIR-V.
struct ShaderText {
    glsl::Text body{};
    std::string version{};  // From its first #version line, or "".
    std::optional<FileData> spirv{};
    std::string name{};  // For messages: the name of its last file.
};

// Includes are looked for beside the including file, then in `include_paths`, then in the library as tintype/NAME.
ShaderText read_shader(const ShaderSource& source, const std::vector<Path>& include_paths, Inputs& files);

}  // namespace tintype
