#pragma once

#include "batch/outputs/output_targets.hpp"
#include "batch/run/runner.hpp"

#include <set>

namespace tintype {

struct TestOptions {
    Path golden_folder = "golden";
    Path results_folder = "test-results";
    std::optional<double> tolerance{};  // Overrides each scene's tolerance.
    AovKinds aovs{};
    bool update = false;
    bool refresh = false;  // Rewrites the goldens that pass, but that another driver, version or kind of CPU made.
    bool prune = false;
    bool only_changed = false;
    std::set<std::string> passed_before{};  // For that: see success_key().
    Path coverage_file{};
    std::vector<std::string> coverage_globs{};  // For the files that count even if no test includes them.
    Path markdown_file{};
    std::vector<std::string> scene_arguments{};  // The options that change scenes, to repeat them in a hint.
};

// The job's goldens, with paths relative to the golden folder.
std::vector<OutputTarget> goldens_of(const Job& job, const TestOptions& options);

// Renders the job and compares it with its goldens. The verdict is passed, failed, missing, updated or unchanged.
Outcome run_test_job(const ActiveJob& active, const TestOptions& options);

}  // namespace tintype
