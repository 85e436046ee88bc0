#pragma once

#include "base/json_view.hpp"
#include "render/debug/coverage.hpp"

// The coverage of users' GLSL: in results, and as lcov's trace file.
namespace tintype {

// Leaves out code that is written in a scene, and names files from the working folder where they lie beneath it.
Coverage of_files_only(const Coverage& coverage);

Json coverage_to_json(const Coverage& coverage);
void add_coverage(Coverage& total, const JsonView& json);  // Throws bad input.

std::string lcov_text(const Coverage& coverage);

// One for each file, such as "light.frag: 18 of 20 lines (90%); not run: 31, 40".
std::vector<std::string> coverage_summary(const Coverage& coverage);

}  // namespace tintype
