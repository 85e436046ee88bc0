#pragma once

#include "scene/hosts/host.hpp"

// Each of these returns keys for the scene, and throws bad input. `text` is the whole file.
namespace tintype {

// A preset or a single shader, as RetroArch's gl driver runs it.
bool is_libretro_shader(const Path& path, std::string_view text);
Json translate_libretro(HostInput& input);

// The Interactive Shader Format, versions 1 and 2.
bool is_isf(std::string_view text);
Json translate_isf(HostInput& input);

bool is_gl_transition(std::string_view text);
Json translate_gl_transition(HostInput& input);

// A fragment shader with mainImage(), or with main() and perhaps the uniforms and buffers of glslViewer, The Book of
// Shaders or GLSL Sandbox.
Json translate_fragment_shader(HostInput& input);

// A vertex shader, with the other stages that lie beside it under the same stem.
Json translate_shader_pair(HostInput& input);

// The stage that a file's extension stands for, also before ".spv". A file with no such extension is a fragment shader.
glsl::Stage stage_of_file(const Path& path);

// The files that go with a vertex shader, by their stages, and the file itself.
std::map<glsl::Stage, Path> stages_beside(const Path& vertex_shader);

}  // namespace tintype
