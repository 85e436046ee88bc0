#pragma once

#include "batch/jobs/plan.hpp"

#include <map>

namespace tintype {

// Returns once a file no longer has the hash that it was read with, or the folders hold other inputs than `listed`.
// It polls: editors replace files in many ways, and shared folders send no events.
void wait_for_change(const std::map<Path, std::string>& hashes, const Selection& selection,
                     const std::vector<InputFile>& listed);

}  // namespace tintype
