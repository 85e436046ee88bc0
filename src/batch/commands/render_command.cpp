#include "batch/commands/render_command.hpp"

#include "batch/outputs/depfile.hpp"
#include "batch/outputs/output_pattern.hpp"
#include "batch/outputs/output_targets.hpp"
#include "batch/outputs/pass_dump.hpp"
#include "batch/run/input_search.hpp"
#include "batch/run/watch.hpp"

#include <algorithm>

namespace tintype {
namespace {

Outcome render_job(const ActiveJob& active, const std::vector<OutputTarget>& targets, bool resume,
                   const Path& dump_folder) {
    const std::string note = fingerprint(active.scene, active.world);
    Json::Array paths;
    for (const OutputTarget& target : targets) paths.emplace_back(target.path.string());
    Outcome outcome{.verdict = "skipped", .details = Json::Object{{"outputs", std::move(paths)}}};
    if (resume && std::ranges::all_of(targets, [&](const OutputTarget& target) { return is_up_to_date(target, note); }))
        return outcome;

    RenderRequest request = request_for(targets);
    request.progress = active.progress;
    PassDump dump(dump_folder);
    if (!dump_folder.empty()) request.observer = &dump;
    Rendering rendering = active.renderer.render(active.world, request);
    outcome.files = dump.take_files();
    outcome.verdict = "rendered";
    outcome.diagnostics = std::move(rendering.warnings);
    if (rendering.non_finite_samples > 0)
        outcome.diagnostics.push_back(
            {.where = {active.job.input},
             .message = non_finite_text(rendering),
             .hint = Renderer::read_shaders(active.world) ? "`tintype debug --nan` finds the line that makes it" : "",
             .severity = Severity::serious_warning});
    for (const OutputTarget& target : targets)
        outcome.files.push_back({target.path, encode_output(target, rendering, active.world, note)});
    return outcome;
}

// Adds every file that a job has read to `files_read`, with its hash.
Status render_once(BatchOptions batch, const RenderOptions& options, std::map<Path, std::string>& files_read) {
    const Plan plan = plan_jobs(batch.selection, batch.scene);
    const std::vector<Job>& jobs = plan.jobs;
    const OutputPattern pattern(options.output, jobs);
    batch.console.images_go_to_stdout = pattern.is_standard_output();
    const auto targets = [&](const Job& job) { return output_targets(pattern.path_of(job), options.aovs); };
    const auto paths = [&](const Job& job) {
        std::vector<Path> result;
        if (!pattern.is_standard_output())
            std::ranges::transform(targets(job), std::back_inserter(result), &OutputTarget::path);
        return result;
    };

    std::map<std::string, Dependencies> dependencies;
    const auto finish = [&](const Job& job, const Outcome& outcome) {
        std::set<Path> inputs;
        for (const auto& [path, hash] : outcome.inputs) {
            if (!hash.empty()) inputs.insert(path);
            if (options.watch || !options.depfile.empty())
                files_read.emplace(path, hash);  // If the file changed during the run, this keeps the first hash.
        }
        if (!options.depfile.empty()) dependencies[job.full_name()] = {paths(job), std::move(inputs)};
    };
    const std::size_t total = count_in_shard(jobs, batch.selection.shard);
    Console console(batch.console, total);
    const Status status = run_batch(
        plan, batch,
        {.output_paths = paths,
         .needs_all_inputs = options.watch || !options.depfile.empty(),
         .user_allows_replacing = [&](const Job&, const Path& file) { return pattern.names_in_full(file); },
         .is_own_file = [](const Path& file) { return is_written_by_tintype(file) || PassDump::has_written(file); },
         .run =
             [&](const ActiveJob& active) {
                 const bool has_own_folder = jobs.size() > 1 && !options.dump.empty();
                 return render_job(active, targets(active.job), options.resume,
                                   has_own_folder ? options.dump / active.job.full_name() : options.dump);
             },
         .finish = finish},
        console);
    if (total != 1) console.summarize("job");
    if (options.depfile.empty()) return status;

    const auto is_depfile = [&](const Path& path) { return resolved(path) == resolved(options.depfile); };
    const bool skips_scenes = !batch.selection.only.empty() || batch.selection.shard.count > 1;
    if (std::ranges::any_of(files_read, is_depfile, [](const auto& entry) { return entry.first; }) ||
        (skips_scenes && !find_readers({resolved(options.depfile)}, plan.scenes, batch).empty()) ||
        std::ranges::any_of(jobs, [&](const Job& job) { return std::ranges::any_of(paths(job), is_depfile); }))
        throw bad_file(options.depfile,
                       "the depfile is also an input or an output of this run; nothing was overwritten");
    std::vector<Dependencies> in_order;
    std::map<Path, std::size_t> first_of_input;
    for (const Job& job : jobs) {
        auto entry = dependencies.extract(job.full_name());
        if (!entry) continue;
        // One Make rule renders all variants and frames of a scene, so its first output depends on the inputs of them
        // all.
        const auto [first, is_new] = first_of_input.try_emplace(job.input, in_order.size());
        if (!is_new) in_order[first->second].inputs.insert(entry.mapped().inputs.begin(), entry.mapped().inputs.end());
        in_order.push_back(std::move(entry.mapped()));
    }
    JobHandler::write_output({options.depfile, depfile_text(in_order, calling_build_tool())});
    return status;
}

}  // namespace

Status run_render(BatchOptions batch, const RenderOptions& options) {
    std::map<Path, std::string> files_read;
    if (!options.watch) return render_once(std::move(batch), options, files_read);

    for (RenderOptions round = options;; round.resume = true) {
        const std::vector<InputFile> listed = find_inputs(batch.selection);
        Console console(batch.console, 0);
        files_read.clear();
        try {
            render_once(batch, round, files_read);
        } catch (const Failure& failure) {
            if (!round.resume) throw;
            for (const Diagnostic& diagnostic : failure.diagnostics()) console.report(diagnostic);
        }
        console.print_line("watching for changes; Ctrl-C stops");
        wait_for_change(files_read, batch.selection, listed);
    }
}

}  // namespace tintype
