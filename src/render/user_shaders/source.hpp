#pragma once

#include "gl/device.hpp"
#include "glsl/preprocess.hpp"
#include "render/debug/inspector.hpp"
#include "world/snapshot.hpp"

namespace tintype {

// The scene's `defines` as GLSL. Throws bad input for a name or a value that would not stay on its line.
std::string defines_text(const ShaderInputs& inputs);

glsl::CompilerMacros driver_macros(gl::Device& device, std::string version, glsl::Stage stage);

// Changes a stage after it is preprocessed, and before it is translated.
using StageEditor = std::function<glsl::Text(const glsl::ShaderToProbe&)>;

// `edit` may be empty.
glsl::Text preprocessed(const glsl::Text& text, const glsl::ProbeDialect& dialect, const glsl::CompilerMacros& macros,
                        std::string_view entry_point, const StageEditor& edit);

// An editor that adds the inspector's probes, and their sites to `probed`. Both must outlive it.
StageEditor probe_adder(Inspector& inspector, ProbedProgram& probed);

// Reads all users' shaders with their includes, and returns whether there are any. It does not start the driver.
bool read_user_shaders(const SceneSnapshot& snapshot, Inputs& files);

}  // namespace tintype
