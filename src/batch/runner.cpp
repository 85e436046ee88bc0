#include "batch/runner.hpp"

#include "base/machine.hpp"
#include "base/parallel.hpp"
#include "base/profile.hpp"
#include "batch/claims.hpp"
#include "batch/pool.hpp"
#include "batch/signals.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace tintype {
namespace {

using JobFunction = std::function<Outcome(const ActiveJob&)>;

// What a worker keeps from job to job.
struct Workbench {
    Assets assets;
    Renderer renderer;
    bool has_one_job;

    Workbench(const BatchOptions& options, std::size_t jobs)
        : assets(options.scene.asset_roots), renderer(options.renderer), has_one_job(jobs == 1) {}
};

void add_profile(Outcome& outcome, const std::map<std::string, double>& times) {
    std::multimap<double, std::string, std::greater<>> longest_first;
    for (const auto& [name, seconds] : times) longest_first.emplace(seconds, name);
    Json::Object record;
    for (const auto& [seconds, name] : longest_first) {
        record.push_back({name, seconds});
        outcome.notes.push_back(fmt::format("{:8.1f} ms  {}", seconds * 1000, name));
    }
    outcome.details.set("profile", std::move(record));
}

Outcome run_job(const Job& job, const BatchOptions& options, Workbench& bench, const JobFunction& function,
                const Progress& progress) {
    Inputs inputs;
    Outcome outcome;
    try {
        const Phase loading("load the scene and its models");
        const JobScene scene = load_scene(job, options.scene, inputs);
        World world(scene.json, bench.assets, inputs);
        const ImageSettings& image = world.scene().image;
        const bool is_small = double(image.width) * image.height * image.samples <= 1e7;
        if (!Renderer::read_shaders(world) && is_small && bench.has_one_job) gl::prefer_quick_compiles();
        const Phase drawing("draw, with the driver's code generation");
        outcome = function({job, scene, world, bench.renderer, progress});
    } catch (const std::exception&) {
        outcome.fail(current_failure());
    }
    if (const auto times = Phase::take_times(); options.profile) add_profile(outcome, times);
    outcome.inputs.assign(inputs.hashes().begin(), inputs.hashes().end());
    return outcome;
}

// A job that crashed, ran out of time or was refused has not told what it reads, and mending one of those files is
// just what --watch waits for.
std::vector<std::pair<Path, std::string>> inputs_named_by(const Job& job, const SceneOptions& options) {
    Inputs inputs;
    try {
        load_scene(job, options, inputs);
    } catch (const Failure&) {
        // The files that were read until then are known.
    }
    return {inputs.hashes().begin(), inputs.hashes().end()};
}

// One process for each core is the fastest way to use a CPU driver, as far as jobs and memory go.
int worker_count(const BatchOptions& options, std::size_t jobs) {
    constexpr std::uint64_t memory_for_each = 1 << 30;
    const Allowance machine = machine_allowance();
    const std::uint64_t wanted = options.workers > 0
                                     ? options.workers
                                     : std::min<std::uint64_t>(machine.cores, machine.memory / memory_for_each);
    return int(std::clamp<std::uint64_t>(std::min<std::uint64_t>(wanted, jobs), 1, most_workers));
}

void run_jobs(const std::vector<Job*>& jobs, const BatchOptions& options, const JobFunction& function,
              const std::function<void(Job&, Outcome)>& deliver, const std::function<void(double)>& tick) {
    const int workers = worker_count(options, jobs.size());
    const int threads = std::max(thread_budget() / workers, 1);
    const auto start = [&]() -> Task {
        set_thread_budget(threads);
        gl::configure_driver(threads);
        return [&, bench = std::make_shared<Workbench>(options, jobs.size())](std::size_t index,
                                                                              const Progress& progress) {
            return run_job(*jobs[index], options, *bench, function, progress);
        };
    };
    run_pool({.workers = workers, .timeout = options.timeout, .in_order = options.console.output_is_taken},
             {.count = jobs.size(),
              .start = start,
              .name = [&](std::size_t index) { return jobs[index]->full_name(); },
              .deliver = [&](std::size_t index, Outcome outcome) { deliver(*jobs[index], std::move(outcome)); },
              .tick = tick});
}

// What a model reads is known only once it is loaded, and by then another job may have replaced that file. So before
// any file is replaced, every scene of every shard is loaded once without drawing.
void protect_inputs(std::vector<Job>& jobs, const BatchOptions& options, Claims& claims, Console& console) {
    std::vector<Job*> scenes;
    for (Job& job : jobs)
        if (scenes.empty() || job.input != scenes.back()->input || job.variant != scenes.back()->variant)
            scenes.push_back(&job);
    if (scenes.size() < 2 || !claims.any_file_exists(options.selection.shard)) return;
    const auto note = [&](Job& job, const Outcome& outcome) {
        claims.refuse_writers_of(outcome, job);
        if (outcome.status == Status::machine_failed) job.refusal.emplace(outcome.status, outcome.diagnostics);
    };
    run_jobs(
        scenes, options, [](const ActiveJob&) { return Outcome{}; }, note, [&](double) { console.tick(0); });
}

}  // namespace

void JobHandler::write_output(const OutputFile& file) {
    if (file.path == "-") return write_standard_output(file.bytes);
    const HeldSignals held;
    write_file_atomically(file.path, file.bytes);
}

std::size_t count_in_shard(const std::vector<Job>& jobs, Shard shard) {
    return std::ranges::count_if(jobs, [&](const Job& job) { return shard.holds(job); });
}

Status run_batch(std::vector<Job> jobs, const BatchOptions& options, const JobHandler& handler, Console& console) {
    Claims claims(jobs, handler.claims);
    if (handler.writes_claims) protect_inputs(jobs, options, claims, console);

    Status worst = Status::done;
    const auto conclude = [&](const Job& job, Outcome outcome) {
        try {
            if (handler.writes_claims) claims.check_inputs(outcome, job);
            for (const OutputFile& file : outcome.files) handler.write(file);
        } catch (const Failure& failure) {
            outcome.fail(failure);
        }
        worst = std::max(worst, outcome.status);
        if (outcome.inputs.empty() && handler.needs_all_inputs) outcome.inputs = inputs_named_by(job, options.scene);
        handler.finish(job, outcome);
        console.job_done(job, outcome);
    };

    std::vector<Job*> runnable;
    for (Job& job : jobs) {
        if (!options.selection.shard.holds(job)) continue;
        if (job.refusal) {
            Outcome refused;
            refused.fail(*job.refusal);
            conclude(job, std::move(refused));
        } else {
            runnable.push_back(&job);
        }
    }
    run_jobs(runnable, options, handler.run, conclude, [&](double running) { console.tick(running); });
    return worst;
}

}  // namespace tintype
