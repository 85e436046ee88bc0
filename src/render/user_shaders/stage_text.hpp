#pragma once

#include "gl/device.hpp"
#include "render/user_shaders/shader_interface.hpp"
#include "render/user_shaders/source.hpp"
#include "scene/shader_inputs.hpp"

// Turns what a user wrote into GLSL for the driver, and adds what tintype needs around it.
namespace tintype {

// One stage as OpenGL's GLSL, without macros.
struct StageText {
    std::string version{};
    glsl::Text extensions{};  // Its #extension lines, which must come before any code.
    glsl::Text body{};
};

struct StageSource {
    const ShaderText& written;
    glsl::Stage stage;
    const std::string& version;  // It applies if the text states none.
    const ShaderInputs& inputs;
    StageEditor edit{};
};

// Both add the stage to `interface`, and throw bad input.
StageText opengl_stage(const StageSource& source, gl::Device& device, ShaderInterface& interface);
StageText vulkan_stage(const StageSource& source, gl::Device& device, ShaderInterface& interface);

// What tintype appends to a user's fragment shader. The text must be valid in every GLSL version.
struct FragmentEpilogue {
    std::string declarations{};
    std::string statements{};  // They change `vec4 tintype_color`, the first output, after the user's main() has run.
    // The uniforms tintype_frag_scale and tintype_corner then map gl_FragCoord to the whole image.
    bool moves_frag_coord = false;
    bool negates_dfdy = false;
};

// A fragment shader's output. gl_FragColor has the location -1, because it goes to every target.
struct ColorOutput {
    std::string name{};  // With its index, for an element of an array.
    int location = 0;
    gl::TexelKind kind = gl::TexelKind::real;
    int components = 4;
};

// Wraps main(), so that the epilogue runs after it and every output has four components. Any output that it declares
// anew is added to `link`.
void wrap_fragment(StageText& text, const std::vector<ColorOutput>& outputs, const FragmentEpilogue& epilogue,
                   gl::LinkOptions& link);

// Makes the stage's outputs start at zero, and adds the checks of safeguards.hpp. Those and probes need a storage
// block, so all stages of such a program have their version raised.
void add_safeguards(StageText& text, glsl::Stage stage, bool checks_loops, bool checks_position);
void raise_version_for_storage(StageText& text);

glsl::Text assembled(const StageText& text);

}  // namespace tintype
