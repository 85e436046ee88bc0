#pragma once

#include "base/diagnostics.hpp"

namespace tintype {

// Parses the arguments and runs the command. Throws a Failure that ends the run.
Status run_command_line(int argc, const char* const* argv);

}  // namespace tintype
