#pragma once

#include "batch/jobs/load.hpp"
#include "batch/jobs/plan.hpp"
#include "batch/outputs/ownership.hpp"
#include "batch/run/console.hpp"
#include "batch/workers/worker_process.hpp"
#include "render/renderer.hpp"

namespace tintype {

struct BatchOptions {
    Selection selection{};
    SceneOptions scene{};
    ConsoleOptions console{};
    RendererOptions renderer{};
    int workers = 0;  // 0 for what the machine allows.
    std::optional<double> timeout{};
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
    // The files that belong to the job. Two jobs may not claim one file.
    std::function<std::vector<Path>(const Job&)> output_paths = [](const Job&) { return std::vector<Path>(); };
    bool writes_outputs = true;     // Then no job of the run may read them.
    bool needs_all_inputs = false;  // Whether `finish` must hear of them also for a job that never returned.

    // Whether the user, and not tintype, has chosen to replace this file. No input is replaced even so.
    std::function<bool(const Job&, const Path&)> user_allows_replacing = [](const Job&, const Path&) { return false; };
    // Whether tintype wrote the file that is there now.
    std::function<bool(const Path&)> is_own_file = is_written_by_tintype;

    std::function<Outcome(const ActiveJob&)> run;  // In a worker. It may throw.

    // In the parent: to write one of the outcome's files, and when the job is over.
    std::function<void(const OutputFile&)> write = write_output;
    std::function<void(const Job&, const Outcome&)> finish = [](const Job&, const Outcome&) {};

    static void write_output(const OutputFile& file);
};

// The only runner: it runs this shard's share of the jobs, and returns the worst status.
Status run_batch(Plan plan, const BatchOptions& options, const JobHandler& handler, Console& console);

// One process for each core is the fastest way to use a CPU driver, as far as jobs and memory go.
int worker_count(const BatchOptions& options, std::size_t jobs);

std::size_t count_in_shard(const std::vector<Job>& jobs, Shard shard);

}  // namespace tintype
