#pragma once

#include "batch/outputs/output_guard.hpp"

#include <set>
#include <string>
#include <vector>

namespace tintype {

struct Dependencies {
    std::vector<Path> outputs;
    std::set<Path> inputs;
};

// The two need different depfiles: they escape names differently, and Ninja rejects an output that is not in its build
// file.
enum class BuildTool { make, ninja };

// The closest ancestor process that is Make or Ninja. If there is none, Ninja when the working folder has a
// build.ninja, and otherwise Make.
BuildTool calling_build_tool();

NamedOutput depfile_output(const Path& file);

// The depfile's text, given the dependencies of each job.
std::string depfile_text(const std::vector<Dependencies>& jobs, BuildTool tool);

}  // namespace tintype
