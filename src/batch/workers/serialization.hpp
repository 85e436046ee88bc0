#pragma once

#include "batch/jobs/job.hpp"

namespace tintype {

// Converts an outcome to and from bytes, for a worker's socket. Both ends are the same binary, so the layout is native.
std::string serialize_outcome(const Outcome& outcome);
Outcome deserialize_outcome(std::string_view bytes);

}  // namespace tintype
