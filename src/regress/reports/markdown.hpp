#pragma once

#include "batch/outputs/output_guard.hpp"
#include "regress/results/results.hpp"

namespace tintype {

// Markdown that is short enough for a comment on a pull request. Nothing in the arguments is taken as markup.
std::string markdown_summary(const std::string& headline, const std::vector<JobResult>& items);
std::string markdown_summary(const Results& results);

NamedOutput summary_output(const Path& file);

// For a run that has no results, or none yet: the last run's summary, if there is one, now shows only this problem.
void withdraw_summary(const Path& file, const std::string& problem);

}  // namespace tintype
