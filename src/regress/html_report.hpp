#pragma once

#include "regress/results.hpp"

namespace tintype {

// One page that needs only the images beside it. `folder` is where it is written, for the commands that it shows.
std::string html_report(const Results& results, const Path& folder);

// tintype accept ..., with only the options that differ from the defaults. Without a name, it accepts all.
std::string accept_command(const std::optional<std::string>& name, const Path& golden_folder,
                           const Path& results_folder);

}  // namespace tintype
