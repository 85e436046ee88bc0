#pragma once

#include "batch/run/runner.hpp"

// The commands that go through the jobs and draw nothing.
namespace tintype {

Status run_check(const BatchOptions& batch);

// Prints each job's scene, with all changes applied.
Status run_print_scenes(const BatchOptions& batch);

}  // namespace tintype
