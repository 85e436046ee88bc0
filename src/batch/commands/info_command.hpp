#pragma once

#include "batch/run/runner.hpp"

namespace tintype {

// Prints the devices, and the driver and limits of the one that `choice` selects.
Status run_info(const std::string& choice, bool json);

// Prints the facts of the selected models. It never starts OpenGL.
Status run_model_info(BatchOptions batch);

}  // namespace tintype
