#pragma once

#include "batch/run/runner.hpp"

namespace tintype {

// Prints the facts of the selected models. It never starts OpenGL.
Status run_model_info(BatchOptions batch);

}  // namespace tintype
