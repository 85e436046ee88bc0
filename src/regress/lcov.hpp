#pragma once

#include "base/json_view.hpp"
#include "batch/outputs/output_guard.hpp"
#include "render/debug/coverage.hpp"

// The coverage of users' GLSL: in results, and as lcov's trace file.
namespace tintype {

// Leaves out code that is written in a scene, and names files from the working folder where they lie beneath it.
Coverage of_files_only(const Coverage& coverage);

Json coverage_to_json(const Coverage& coverage);
void add_coverage(Coverage& total, const JsonView& json);  // Throws bad input.
void add_coverage(Coverage& total, const Coverage& more);

// The resolved paths that the globs of --coverage-of match. A glob without a slash matches in every folder, ** stands
// for any number of folders, and a folder for the shaders beneath it. Throws bad input for one that matches no file.
std::set<Path> files_matching(const std::vector<std::string>& globs);

// Adds those of the files that it lacks, with nothing run. Returns a warning for each that is not GLSL.
Diagnostics add_unincluded_files(Coverage& coverage, const std::set<Path>& files);

NamedOutput coverage_output(const Path& file);
std::string lcov_text(const Coverage& coverage);

// One for each file, such as "light.frag: 18 of 20 lines (90%); not run: 31, 40; 3 of 4 branches (75%); not taken: 30",
// and then the total.
std::vector<std::string> coverage_summary(const Coverage& coverage);

}  // namespace tintype
