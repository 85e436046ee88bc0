#pragma once

#include "regress/reports/results_folder.hpp"
#include "regress/testing/test_options.hpp"

namespace tintype {

// What `test` and `compare` share: the jobs' results, and the files that are written of them.
class TestRun {
public:
    // Waits for the results folder, and withdraws the last run's reports. Throws bad input if an output may not be
    // written. `is_golden` tells the files that the run has been asked to replace.
    TestRun(const BatchOptions& batch, TestOptions& options, const std::function<bool(const Path&)>& is_golden,
            const NamedOutput& other_output = {}, const std::vector<Path>& inputs = {});

    // Runs the jobs. `handler.finish` may change what is printed of each.
    void run(const Plan& plan, JobHandler handler, Console& console);

    // Writes the results, prints what to do next, and returns the run's status.
    Status finish(Console& console);

    Results results;
    OutputGuard guard;
    std::set<Path> images_read;  // Resolved.

private:
    const BatchOptions& batch_;
    const TestOptions& options_;
    std::function<bool(const Path&)> is_golden_;
    std::optional<ResultsFolder> folder_;
    std::set<Path> counted_files_;
    bool has_started_ = false;
};

// Writes the reports, the summary and the coverage, which `counted_files` join. `folder` may be null.
void write_results(Results& results, const std::set<Path>& counted_files, const TestOptions& options,
                   ResultsFolder* folder, const OutputGuard& guard, Console& console);

}  // namespace tintype
