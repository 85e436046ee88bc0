#pragma once

#include "batch/jobs/plan.hpp"

#include <set>

namespace tintype {

// Relative paths of the files beneath `folder` that have one of the extensions. Hidden ones are left out.
std::set<Path> list_files(const Path& folder, const std::set<std::string>& extensions);

// Goldens that no scene produces, as paths relative to `golden_folder`. Only input folders are searched, because only
// for those are all the scenes known.
std::vector<Path> find_orphans(const Path& golden_folder, const Selection& selection, const std::vector<Job>& scenes);

}  // namespace tintype
