#pragma once

#include "batch/jobs/plan.hpp"

#include <set>

namespace tintype {

// Relative paths of the files beneath `folder` that `wants` takes. Hidden ones are left out.
std::set<Path> list_files(const Path& folder, const std::function<bool(const Path&)>& wants);
std::set<Path> list_files(const Path& folder, const std::set<std::string>& extensions);

// Which of the goldens, by their paths below the golden folder, lie in the part that mirrors an input folder and belong
// to no input. Only there are all the inputs known.
std::vector<Path> find_orphans(const std::set<Path>& goldens, const Selection& selection,
                               const std::vector<Job>& scenes);

}  // namespace tintype
