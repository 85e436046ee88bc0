#pragma once

#include "batch/jobs/plan.hpp"
#include "regress/goldens/golden_finder.hpp"

namespace tintype {

// Files that belong to a test, by their absolute, normal paths.
using Claims = std::set<std::string>;

// The paths of images that may have been meant by those files of the project's `golden` patterns that no test claims.
// The shortest come first, so that "a.png" is tried before "a_1.png". They lie in `input`, a folder of the selection.
std::vector<Path> images_behind_patterns(const Project& project, const Selection& selection, const Path& input,
                                         GoldenFinder& finder, const Claims& claims, bool is_whole_project);

}  // namespace tintype
