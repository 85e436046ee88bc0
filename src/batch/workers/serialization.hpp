#pragma once

#include "batch/jobs/job.hpp"

namespace tintype {

// An outcome as bytes, for the pipe from a worker. Both ends are the same program.
std::string serialize_outcome(const Outcome& outcome);
Outcome deserialize_outcome(std::string_view bytes);

}  // namespace tintype
