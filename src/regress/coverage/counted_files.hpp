#pragma once

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "render/debug/coverage.hpp"

// The files that --coverage-of counts, even if no test includes them.
namespace tintype {

// The resolved paths that the globs of --coverage-of match. A glob without a slash matches in every folder, ** stands
// for any number of folders, and a folder for the shaders beneath it. Throws bad input for one that matches no file.
std::set<Path> files_matching(const std::vector<std::string>& globs);

// Adds those of the files that it lacks, with nothing run. Returns a warning for each that is not GLSL.
Diagnostics add_unincluded_files(Coverage& coverage, const std::set<Path>& files);

}  // namespace tintype
