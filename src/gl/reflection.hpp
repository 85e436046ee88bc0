#pragma once

#include "gl/program.hpp"

namespace tintype::gl {

unsigned gl_shader_type(Stage stage);

// Fills in the variables and blocks of a linked program.
void reflect(Program& program, const ProgramText& text);

}  // namespace tintype::gl
