#pragma once

#include "regress/goldens/golden_finder.hpp"
#include "regress/testing/test_options.hpp"

namespace tintype {

// Draws the job and holds each of its images against its goldens, which have been read and are in the order of
// image_names().
Outcome test_scene(const ActiveJob& active, std::vector<Goldens> goldens, const TestOptions& options);

// Draws the job, and gives the files that -u would make its goldens.
std::vector<std::string> draw_goldens(const ActiveJob& active);

}  // namespace tintype
