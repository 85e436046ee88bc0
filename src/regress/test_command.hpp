#pragma once

#include "regress/test_job.hpp"

namespace tintype {

Status run_tests(BatchOptions batch, const TestOptions& options);

}  // namespace tintype
