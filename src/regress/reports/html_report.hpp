#pragma once

#include "regress/reports/accept_command.hpp"
#include "regress/results/results.hpp"

namespace tintype {

// Gives report.html and the scripts that it loads to `write`. The saved images must already be in `folder`.
void write_html_report(const Results& results, const Path& folder, const std::function<void(const OutputFile&)>& write);

}  // namespace tintype
