#pragma once

#include "batch/outputs/output_targets.hpp"
#include "batch/run/runner.hpp"

namespace tintype {

struct TestOptions {
    Path golden_folder = "golden";
    Path results_folder = "test-results";
    std::optional<double> tolerance{};  // In place of each scene's own.
    AovKinds aovs{};
    bool update = false;
    bool refresh = false;  // Rewrites the goldens that pass, but that another driver, version or kind of CPU made.
    bool prune = false;
};

// With paths below the golden folder.
std::vector<OutputTarget> goldens_of(const Job& job, const TestOptions& options);

// Draws the job and judges it: passed, failed, missing or updated.
Outcome run_test_job(const ActiveJob& active, const TestOptions& options);

}  // namespace tintype
