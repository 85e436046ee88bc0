#pragma once

#include "gl/program.hpp"

namespace tintype::gl {

unsigned stage_code(Stage stage);

// Fills in the variables and blocks of a linked program.
void reflect(Program& program, const ProgramText& text);

}  // namespace tintype::gl
