#pragma once

#include "regress/reports/results_folder.hpp"
#include "regress/testing/test_job.hpp"

namespace tintype {

// Fills in the default inputs, roots and skipped folders of `tintype test`.
void add_test_defaults(Selection& selection, const TestOptions& options);

Status run_tests(const BatchOptions& batch, TestOptions options);

// Writes the reports, the summary and the coverage, which `counted_files` join.
void write_results(Results& results, const std::set<Path>& counted_files, const TestOptions& options,
                   ResultsFolder& folder, const OutputGuard& guard, Console& console);

}  // namespace tintype
