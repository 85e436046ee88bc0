#include "batch/run/runner.hpp"

#include "base/machine.hpp"
#include "base/parallel.hpp"
#include "base/profile.hpp"
#include "base/tuning.hpp"
#include "batch/run/input_search.hpp"
#include "batch/run/output_registry.hpp"
#include "batch/workers/pool.hpp"
#include "batch/workers/signals.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

// Even on one core: its own, and up to four of Mesa's shader cache.
constexpr int threads_of_a_worker = 5;

// The parent asks first and the workers inherit the answer, so they share out one number of threads.
const AvailableResources& machine_at_start() {
    static const AvailableResources machine = available_resources();
    return machine;
}

// Sets up the threads of a worker and of its driver.
void take_share_of_cores(int workers) {
    // For each core, the driver starts two threads and the pool one.
    const int most_cores = std::max((machine_at_start().threads / workers - threads_of_a_worker) / 3, 1);
    set_thread_budget(std::clamp(machine_at_start().cores / workers, 1, most_cores));
    gl::configure_driver(thread_budget(), most_cores);
}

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

Outcome load_and_run(const Job& job, Worker& worker, DocumentCache& documents, Inputs& inputs, const JobWork& work) {
    const ProfileScope loading("load the scene and its models");
    const JobScene scene = load_scene(job, documents, inputs);
    World world(scene.scene, scene.json, scene.run, worker.assets, model_access(job), inputs);
    const ImageSettings& image = world.scene().image;
    const bool is_quick = worker.options.compiles_quickly;
    // Users' shaders may be heavy enough to need the optimiser at any size.
    if (const bool has_shaders = Renderer::read_shaders(world); !has_shaders || is_quick)
        choose_compile_effort(is_quick ? 0 : worker.jobs_of_one_scene * image.width * image.height * image.samples);
    const ProfileScope drawing("set up the draws");
    Outcome outcome = work({job, scene, world, worker.renderer, worker.progress});
    outcome.diagnostics.insert(outcome.diagnostics.begin(), scene.warnings.begin(), scene.warnings.end());
    return outcome;
}

Outcome run_job(const Job& job, Worker& worker, const JobHandler& handler) {
    Outcome outcome;
    try {
        outcome = handler.run_unloaded ? handler.run_unloaded(job, worker) : worker.run(job, handler.run);
    } catch (const std::exception&) {
        outcome.fail(current_failure());
    }
    if (const auto times = ProfileScope::take_times(); worker.options.profile) add_profile(outcome, times);
    outcome.inputs.assign(worker.inputs.hashes().begin(), worker.inputs.hashes().end());
    worker.inputs = {};
    return outcome;
}

// A job that crashed, timed out or never ran has not reported its inputs. --watch still needs them, because it waits
// for the user to fix one.
std::vector<std::pair<Path, std::string>> inputs_named_by(const Job& job) {
    Inputs inputs;
    try {
        DocumentCache documents;
        load_scene(job, documents, inputs);
    } catch (const Failure&) {
        // The files read before the failure are still recorded.
    }
    return {inputs.hashes().begin(), inputs.hashes().end()};
}

// `jobs` holds indices into the plan.
void run_jobs(const Plan& plan, const std::vector<std::size_t>& jobs, const BatchOptions& options,
              const JobHandler& handler, const std::function<void(const Job&, Outcome)>& deliver, Console& console) {
    const bool has_one_scene = std::ranges::all_of(
        jobs, [&](std::size_t job) { return plan.entries[job].scene == plan.entries[jobs[0]].scene; });
    const int workers = worker_count(options, jobs.size());
    std::optional<Worker> worker;  // Only a worker process may make one.
    const auto run = [&](std::size_t index, const Progress& progress) {
        if (!worker) {
            take_share_of_cores(workers);
            worker.emplace(options,
                           has_one_scene ? double(jobs.size()) / workers : std::numeric_limits<double>::infinity());
        }
        worker->progress = progress;
        return run_job(plan.job(jobs[index]), *worker, handler);
    };
    run_pool(
        {.workers = workers,
         .timeout = options.timeout,
         .in_order = options.in_order || options.console.images_go_to_stdout},
        {.count = jobs.size(),
         .run = run,
         .name = [&](std::size_t index) { return plan.job(jobs[index]).full_name(); },
         .deliver = [&](std::size_t index, Outcome outcome) { deliver(plan.job(jobs[index]), std::move(outcome)); },
         .on_progress = [&](double running) { console.update_progress(running); }});
}

// One job could overwrite a file before another has reported that it reads it. So before anything is written, this
// finds the inputs of all variants, in every shard and regardless of --only. A single scene's outputs are checked after
// rendering instead.
void protect_inputs(const Plan& plan, const BatchOptions& options, const JobHandler& handler, OutputRegistry& outputs,
                    OutputGuard& guard) {
    std::set<Path> at_risk = guard.possible_inputs();
    if (handler.writes_outputs && plan.scenes.size() > 1)
        at_risk.insert(outputs.folders_with_old_files().begin(), outputs.folders_with_old_files().end());
    for (const auto& [file, reader] : find_readers(at_risk, plan.scenes, options)) {
        if (handler.writes_outputs) outputs.refuse_writer_of(file, reader);
        guard.protect(file);
    }
    for (const Path& file : guard.files())
        if (outputs.has_writer(file)) guard.protect(file);
    guard.check();
}

}  // namespace

Outcome Worker::run(const Job& job, const JobWork& work) {
    return load_and_run(job, *this, documents, inputs, work);
}

Outcome Worker::run_at(Revision& revision, const Job& job, const JobWork& work) {
    DocumentCache old_documents;
    Inputs old_inputs;
    Outcome outcome;
    revision.look([&] { outcome = load_and_run(job, *this, old_documents, old_inputs, work); });
    outcome.diagnostics = revision.warnings_for(old_inputs);
    return outcome;
}

int worker_count(const BatchOptions& options, std::size_t jobs) {
    constexpr std::uint64_t memory_for_each = 1 << 30;
    const AvailableResources& machine = machine_at_start();
    const std::uint64_t wanted = options.workers > 0
                                     ? options.workers
                                     : std::min<std::uint64_t>(machine.cores, machine.memory / memory_for_each);
    const std::uint64_t room = machine.threads / threads_of_a_worker;
    return int(std::clamp<std::uint64_t>(std::min<std::uint64_t>({wanted, jobs, room}), 1, max_workers));
}

Status run_batch(const Plan& plan, const BatchOptions& options, const JobHandler& handler, OutputGuard& guard,
                 Console& console) {
    OutputRegistry outputs(plan, options.selection.shard, handler.output_paths);
    protect_inputs(plan, options, handler, outputs, guard);
    handler.start();

    Status worst = Status::done;
    const auto finish_job = [&](const Job& job, Outcome outcome) {
        try {
            if (handler.writes_outputs) outputs.check_inputs(outcome, job);
            handler.collect(job, outcome);
            // All or none.
            for (const OutputFile& file : outcome.files) guard.check(file.path);
            for (const OutputFile& file : outcome.files) handler.write(file, outcome);
        } catch (const Failure& failure) {
            outcome.fail(failure);
        }
        worst = std::max(worst, outcome.status);
        if (outcome.inputs.empty() && handler.needs_all_inputs) outcome.inputs = inputs_named_by(job);
        for (const auto& [file, hash] : outcome.inputs) guard.protect(file);
        for (const OutputFile& file : outcome.files) guard.protect(file.path);
        handler.finish(job, outcome);
        console.job_done(job, outcome);
    };

    std::vector<std::size_t> runnable;
    for (std::size_t index = 0; index < plan.size(); ++index) {
        const Job job = plan.job(index);
        if (!options.selection.shard.contains(job)) continue;
        try {
            for (const Path& file : handler.output_paths(job)) guard.refuse_foreign(file);
        } catch (const Failure& failure) {
            outputs.refuse(index, failure);
        }
        if (const Failure* refusal = outputs.refusal_of(index))
            finish_job(job, Outcome().fail(*refusal));
        else
            runnable.push_back(index);
    }
    run_jobs(plan, runnable, options, handler, finish_job, console);
    return worst;
}

}  // namespace tintype
