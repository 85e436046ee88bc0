#pragma once

#include "regress/results.hpp"

namespace tintype {

struct SummaryItem {
    std::string name;
    std::string verdict;
    std::vector<std::string> lines;
};

// Markdown that is short enough for a comment on a pull request. Nothing in the arguments is taken as markup.
std::string markdown_summary(const std::string& headline, const std::vector<SummaryItem>& items);
std::string markdown_summary(const Results& results);

// Throws bad input unless the file is new, empty, an earlier summary, or named like Markdown. So a slip on the command
// line replaces no model or image.
void check_markdown_path(const Path& file);

// For a run that failed as a whole: the last run's summary, if there is one, now shows that failure.
void replace_markdown(const Path& file, const Failure& failure);

}  // namespace tintype
