#pragma once

#include "batch/jobs/load.hpp"
#include "batch/jobs/plan.hpp"
#include "batch/outputs/output_guard.hpp"
#include "batch/run/console.hpp"
#include "batch/workers/worker_process.hpp"
#include "render/renderer.hpp"

namespace tintype {

struct BatchOptions {
    Selection selection{};
    SceneOptions scene{};
    ConsoleOptions console{};
    RendererOptions renderer{};
    int workers = 0;  // 0 chooses from the available cores and memory.
    std::optional<double> timeout{};
    bool compiles_quickly = false;  // The driver spends less time on its code, even for users' shaders.
    bool profile = false;
    bool overwrite = false;  // Whether files that tintype did not write may be replaced.
};

// One job in its worker, with its scene and models loaded.
struct ActiveJob {
    const Job& job;
    const JobScene& scene;
    World& world;
    Renderer& renderer;
    const Progress& progress;
};

// What a command does with each job.
struct JobHandler {
    // The job's output files. No two jobs may share one.
    std::function<std::vector<Path>(const Job&)> output_paths = [](const Job&) { return std::vector<Path>(); };
    bool writes_outputs = true;     // Whether the run writes those files. If so, no job may read them.
    bool needs_all_inputs = false;  // Whether `finish` needs the job's inputs even if the job crashed or never ran.

    std::function<void()> start = [] {};  // Runs before the first job, once no named output clashes with one of theirs.
    std::function<Outcome(const ActiveJob&)> run;  // Runs in a worker process. It may throw.

    // These run in the parent process: `collect` may add files that several jobs make together, `write` gets each of
    // the outcome's files and may add notes, and `finish` runs when the job is over.
    std::function<void(const Job&, Outcome&)> collect = [](const Job&, Outcome&) {};
    std::function<void(const OutputFile&, Outcome&)> write = [](const OutputFile& file, Outcome&) {
        write_output(file);
    };
    std::function<void(const Job&, const Outcome&)> finish = [](const Job&, const Outcome&) {};
};

// Runs this shard's jobs, and returns the worst status. Every batch command goes through it. `guard` is told all
// inputs and outputs, and is checked before the first job and before each write.
Status run_batch(const Plan& plan, const BatchOptions& options, const JobHandler& handler, OutputGuard& guard,
                 Console& console);

// One process per core is the fastest way to use a software driver. The number of jobs and the memory limit the count.
int worker_count(const BatchOptions& options, std::size_t jobs);

// Sets up the threads of a worker and of its driver. Call it in the worker, before its first job.
void take_share_of_cores(int workers);

}  // namespace tintype
