#pragma once

#include "base/diagnostics.hpp"

namespace tintype {

// Prints the devices, and the driver and limits of the one that `choice` selects.
Status run_info(const std::string& choice, bool json);

}  // namespace tintype
