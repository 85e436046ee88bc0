#pragma once

#include "batch/workers/worker_process.hpp"

namespace tintype {

struct PoolOptions {
    int workers = 1;
    std::optional<double> timeout{};  // Seconds for one task.
    double stall_limit = 300;         // Without a timeout: seconds without progress.
    bool in_order = false;            // Whether outcomes must be delivered in task order.
};

struct PoolWork {
    std::size_t count = 0;
    Task run;                                      // Each worker has its own copy of what this refers to.
    std::function<std::string(std::size_t)> name;  // For messages.
    std::function<void(std::size_t, Outcome)> deliver;
    std::function<void(double)> on_progress = [](double) {
    };  // Called often, with the sum of the running tasks' progress.
};

// Runs every task in a pool of reused worker processes. A worker that crashes or times out is replaced, and only its
// current task fails.
void run_pool(const PoolOptions& options, const PoolWork& work);

}  // namespace tintype
