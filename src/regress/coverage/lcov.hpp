#pragma once

#include "base/json_view.hpp"
#include "batch/outputs/output_guard.hpp"
#include "render/debug/coverage.hpp"

// The coverage of users' GLSL: in results, and as lcov's trace file.
namespace tintype {

// The path from the working folder, if the file lies beneath it.
std::string name_in_coverage(const Path& file);

// Leaves out code that is written in a scene, and gives each file its name_in_coverage().
Coverage of_files_only(const Coverage& coverage);

Json coverage_to_json(const Coverage& coverage);
void add_coverage(Coverage& total, const JsonView& json);  // Throws bad input.
void add_coverage(Coverage& total, const Coverage& more);

NamedOutput coverage_output(const Path& file);
std::string lcov_text(const Coverage& coverage);

// One for each file, such as "light.frag: 18 of 20 lines (90%); not run: 31, 40; 3 of 4 branches (75%); not taken: 30",
// and then the total.
std::vector<std::string> coverage_summary(const Coverage& coverage);

}  // namespace tintype
