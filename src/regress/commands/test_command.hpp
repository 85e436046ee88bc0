#pragma once

#include "regress/testing/test_job.hpp"

namespace tintype {

// Fills in the default inputs, roots and skipped folders of `tintype test`.
void add_test_defaults(Selection& selection, const TestOptions& options);

Status run_tests(const BatchOptions& batch, TestOptions options);

}  // namespace tintype
