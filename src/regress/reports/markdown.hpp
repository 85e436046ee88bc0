#pragma once

#include "batch/outputs/output_guard.hpp"
#include "regress/results/results.hpp"

namespace tintype {

// Markdown that is short enough for a comment on a pull request. Nothing in the results is taken as markup. With
// `link`, the address at which the results folder will be served, it shows the saved images.
std::string markdown_summary(const Results& results, const std::string& link);

NamedOutput summary_output(const Path& file);

// For a run that has no results, or none yet: the last run's summary, if there is one, now shows only this problem.
void withdraw_summary(const Path& file, const std::string& problem);

}  // namespace tintype
