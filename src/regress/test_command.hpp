#pragma once

#include "regress/test_job.hpp"

namespace tintype {

// Fills in where tests lie and what they are named from.
BatchOptions with_test_defaults(BatchOptions batch, const TestOptions& options);

Status run_tests(const BatchOptions& batch, const TestOptions& options);

}  // namespace tintype
