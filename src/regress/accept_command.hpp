#pragma once

#include "regress/results.hpp"

namespace tintype {

// The shell command that accepts tests of one run, and refuses any other run's. The report's script builds commands
// from the same parts.
struct AcceptCommand {
    AcceptCommand(const Results& results, const Path& results_folder);

    // For one test, or without a name for all.
    std::string text(const std::optional<std::string>& name) const;

    std::string start;   // What comes before --from.
    std::string folder;  // Quoted.
    std::string run_id;
};

std::string accept_command(const std::optional<std::string>& name, const Results& results, const Path& folder);

// Like shell_word(), but what HTML or a terminal would alter is spelled in octal.
std::string pasteable_word(std::string_view text);

}  // namespace tintype
