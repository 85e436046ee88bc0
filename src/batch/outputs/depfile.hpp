#pragma once

#include "base/files.hpp"

#include <set>
#include <string>
#include <vector>

namespace tintype {

struct Dependencies {
    std::vector<Path> outputs;
    std::set<Path> inputs;
};

// No one text serves both: they escape names differently, and Ninja refuses an output that its build file lacks.
enum class BuildTool { make, ninja };

// The nearest of the two among the processes that started this one. Without either, it is Ninja if the working folder
// has a build.ninja.
BuildTool calling_build_tool();

// From the dependencies of each job.
std::string depfile_text(const std::vector<Dependencies>& jobs, BuildTool tool);

}  // namespace tintype
