#pragma once

#include "batch/jobs/load.hpp"
#include "batch/jobs/plan.hpp"
#include "batch/jobs/revision.hpp"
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
    bool in_order = false;   // Whether jobs are reported in the plan's order.
    bool overwrite = false;  // Whether files that tintype did not write may be replaced.
};

struct ActiveJob;
using JobWork = std::function<Outcome(const ActiveJob&)>;

// A worker process, with what it keeps from job to job.
struct Worker {
    Worker(const BatchOptions& batch, double jobs)
        : options(batch), jobs_of_one_scene(jobs), renderer(batch.renderer) {}

    const BatchOptions& options;
    double jobs_of_one_scene;  // How many jobs it gets, if all are views or frames of one scene, or else infinity.
    Renderer renderer;
    DocumentCache documents{};
    Assets assets{};
    Progress progress{};  // This and the next are of the present job.
    Inputs inputs{};

    // Loads the job's scene and models, and gives them to `work`. Throws bad input.
    Outcome run(const Job& job, const JobWork& work);
    // The same with the files of another revision, whose failures say so. It warns of files that git does not keep.
    Outcome run_at(Revision& revision, const Job& job, const JobWork& work);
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
    JobWork run{};                        // Runs in a worker process. It may throw.
    // The same, in its place, for a command whose jobs are not all scenes.
    std::function<Outcome(const Job&, Worker&)> run_unloaded{};

    // These run in the parent process: `collect` may add files that several jobs make together, `write` gets each of
    // the outcome's files and may add notes, and `finish` runs when the job is over.
    std::function<void(const Job&, Outcome&)> collect = [](const Job&, Outcome&) {};
    std::function<void(const OutputFile&, Outcome&)> write = [](const OutputFile& file, Outcome&) {
        write_output(file);
    };
    std::function<void(const Job&, Outcome&)> finish = [](const Job&, Outcome&) {};
};

// Runs this shard's jobs, and returns the worst status. Every batch command goes through it. `guard` is told all
// inputs and outputs, and is checked before the first job and before each write.
Status run_batch(const Plan& plan, const BatchOptions& options, const JobHandler& handler, OutputGuard& guard,
                 Console& console);

// One process per core is the fastest way to use a software driver. The number of jobs and the memory limit the count.
int worker_count(const BatchOptions& options, std::size_t jobs);

}  // namespace tintype
