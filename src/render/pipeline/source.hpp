#pragma once

#include "gl/device.hpp"
#include "scene/user_shader.hpp"
#include "world/snapshot.hpp"

namespace tintype {

// A user's shader file with its includes, as text for one stage.
struct UserSource {
    gl::GlslText body{};
    std::string version{};  // From its #version line, or "".

    // Includes are looked for beside the including file, then in the include paths, then in the library as
    // tintype/NAME.
    void append(const FileData& file, const ShaderInputs& inputs, Inputs& files);
};

UserSource load_source(const FileRef& file, const ShaderInputs& inputs, Inputs& files);
FileData shadertoy_text(const ShadertoyPass& pass, Inputs& files);

// The scene's `defines` as #define lines. Throws bad input for a name or a value that would not stay on its line.
std::string defines_text(const ShaderInputs& inputs);

// A hook's text, to append to a built-in shader. Throws bad input unless it defines the function.
gl::GlslText hook_text(const FileRef& file, const std::string& function, const std::string& parameter,
                       const ShaderInputs& inputs, Inputs& files, const gl::Device& device);

// Reads all users' shaders with their includes, and returns whether there are any. It does not start the driver.
bool read_user_shaders(const SceneSnapshot& snapshot, Inputs& files);

}  // namespace tintype
