#pragma once

#include "render/pipeline/pass_layout.hpp"
#include "render/user_shaders/user_program.hpp"

// Checks that a program suits the targets that a pass gives it. Each throws bad input.
namespace tintype {

// Every output must have a target of its own kind of numbers. With `fills_all`, every target needs an output too.
void check_outputs(const UserPass& pass, const PassLayout& layout, const Pipeline& pipeline, const UserProgram& program,
                   bool fills_all);

void check_image(const gl::Variable& image, const ImageBinding& binding, const gl::TextureSpec& target,
                 const ShaderInterface& interface);

// The format in an image's layout(), if it has one.
std::optional<gl::Format> declared_format(const ShaderInterface& interface, const std::string& image);

}  // namespace tintype
