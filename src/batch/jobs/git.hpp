#pragma once

#include "base/files.hpp"

namespace tintype {

struct GitResult {
    bool succeeded;
    std::string output;
    std::string complaint;  // The first line of its errors.
};

// Runs the git program in a folder, with no shell. It asks no questions. Throws bad input if there is no such program.
GitResult run_git(const Path& folder, std::vector<std::string> arguments);

// Its output without a last newline. Throws bad input if it fails.
std::string ask_git(const Path& folder, const std::vector<std::string>& arguments);

// The commit that a name stands for. "A...B" is where A and B parted, and B defaults to HEAD. Throws bad input, which
// says what to fetch.
std::string find_commit(const Path& repository, const std::string& name);

}  // namespace tintype
