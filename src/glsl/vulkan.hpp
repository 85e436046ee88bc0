#pragma once

#include "glsl/stage.hpp"
#include "glsl/text.hpp"

#include <cstdint>
#include <vector>

// Compiles Vulkan GLSL to SPIR-V, with glslang.
namespace tintype::glsl {

// Whether preprocessed GLSL uses something that only Vulkan has, such as a descriptor set or a push constant.
bool uses_vulkan(std::string_view text);

// For preprocess(): the macros that Vulkan's compilers define, besides VULKAN itself.
bool is_vulkan_compiler_macro(const std::string& name);

// `text` is preprocessed, and has no #version line. Throws bad input at the user's file and line, also for an extension
// that OpenGL has no counterpart of.
std::vector<std::uint32_t> compile_to_spirv(const Text& text, const std::string& version, Stage stage);

// The message that refuses a feature, such as "ray queries".
std::string not_in_opengl(std::string_view feature);

}  // namespace tintype::glsl
