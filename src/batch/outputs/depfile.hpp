#pragma once

#include "base/files.hpp"

#include <set>
#include <vector>

namespace tintype {

struct Dependencies {
    std::vector<Path> outputs;
    std::set<Path> inputs;
};

// Both read a depfile for `any`. It names only the first output, because Ninja rejects one that is not in its build
// file, and Ninja always draws again if a name in it had to be escaped for Make.
enum class BuildTool { any, make, ninja };

// The depfile's text, given the dependencies of each job.
std::string depfile_text(const std::vector<Dependencies>& jobs, BuildTool tool);

}  // namespace tintype
