#pragma once

#include "batch/jobs/plan.hpp"

#include <map>

namespace tintype {

// Blocks until a file's hash differs from that in `hashes`, or the input folders' contents differ from `listed`. It
// polls, because editors replace files in many ways and shared folders send no events.
void wait_for_change(const std::map<Path, std::string>& hashes, const Selection& selection,
                     const std::vector<InputFile>& listed);

}  // namespace tintype
