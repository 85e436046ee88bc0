#pragma once

#include "batch/run/runner.hpp"

// The commands that load every job and render nothing.
namespace tintype {

Status run_check(const BatchOptions& batch);

// Prints each job's scene, with all changes applied.
Status print_scenes(const Plan& plan, Shard shard);

}  // namespace tintype
