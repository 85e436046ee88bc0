#pragma once

#include "regress/results.hpp"

namespace tintype {

// Gives report.html to `write`. The page needs only the files beside it in `folder`.
void write_html_report(const Results& results, const Path& folder, const std::function<void(const OutputFile&)>& write);

// The command that accepts one test of these results, or without a name all, and refuses any other run's.
std::string accept_command(const std::optional<std::string>& name, const Results& results, const Path& folder);

}  // namespace tintype
