#pragma once

#include "batch/run/runner.hpp"

#include <set>

namespace tintype {

struct TestOptions {
    Path golden_folder = "golden";
    Path results_folder = "test-results";  // Empty if no results are kept.
    std::string platform{};
    std::optional<std::string> against{};  // A git revision, which stands in for the goldens.
    std::optional<double> tolerance{};     // Overrides each test's tolerance.
    bool update = false;
    bool refresh = false;  // Rewrites the goldens that pass, but that another driver, version or kind of CPU made.
    bool prune = false;
    bool only_changed = false;
    std::set<std::string> passed_before{};  // For that: see success_key().
    Path coverage_file{};
    std::vector<std::string> coverage_globs{};  // For the files that count even if no test includes them.
    Path markdown_file{};
    std::string link{};  // Where the results will be served.
};

}  // namespace tintype
