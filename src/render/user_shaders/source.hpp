#pragma once

#include "gl/device.hpp"
#include "world/snapshot.hpp"

namespace tintype {

// A user's GLSL after the scene's `defines`. Throws bad input for a name or a value that would not stay on its line.
glsl::Text with_defines(const glsl::Text& text, const ShaderInputs& inputs);

// glsl::preprocess() with the macros that this driver defines.
glsl::Text preprocess_for(gl::Device& device, glsl::Text text, const std::string& version, glsl::Stage stage);

// Reads all users' shaders with their includes, and returns whether there are any. It does not start the driver.
bool read_user_shaders(const SceneSnapshot& snapshot, Inputs& files);

}  // namespace tintype
