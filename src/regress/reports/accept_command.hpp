#pragma once

#include "regress/results/results.hpp"

namespace tintype {

// The shell command that accepts tests of one run, and refuses any other run's. The report's script builds commands
// from the same parts.
struct AcceptCommand {
    AcceptCommand(const Results& results, const Path& results_folder);

    // The command for one test, or for all tests if there is no name.
    std::string text(const std::optional<std::string>& name) const;

    std::string start;   // What comes before --from.
    std::string folder;  // Quoted.
    std::string run_id;
};

// Like shell_word(), but bytes that HTML or a terminal would alter are written as octal escapes.
std::string pasteable_word(std::string_view text);

}  // namespace tintype
