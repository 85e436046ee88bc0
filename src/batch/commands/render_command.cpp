#include "batch/commands/render_command.hpp"

#include "base/limits.hpp"
#include "batch/outputs/animation_file.hpp"
#include "batch/outputs/contact_sheet.hpp"
#include "batch/outputs/output_pattern.hpp"
#include "batch/outputs/output_targets.hpp"
#include "batch/outputs/pass_dump.hpp"
#include "batch/run/watch.hpp"
#include "image/decode.hpp"
#include "image/mark.hpp"
#include "image/webp.hpp"

#include <algorithm>

namespace tintype {
namespace {

// One run of `render`. --watch makes one for each change.
class RenderRun {
public:
    RenderRun(BatchOptions batch, const RenderOptions& options)
        : batch_(std::move(batch)), options_(options), plan_(plan_jobs(batch_.selection, batch_.scene)),
          pattern_(options.output, plan_),
          guard_({{"--depfile", options.depfile, {".d", ".dep", ".deps"}},
                  {"--sheet", options.sheet, {".png", ".jpg", ".jpeg"}}},
                 {.overwrite = batch_.overwrite,
                  .is_asked_for = [this](const Path& file) { return pattern_.names_in_full(file); }}) {
        batch_.console.images_go_to_stdout = pattern_.is_standard_output();
        if (pattern_.is_animation()) check_animation();
        if (options.sheet.empty()) return;
        std::vector<std::string> shown;
        for (const Plan::Entry& entry : plan_.entries)
            if (const Job job = plan_.job(entry); batch_.selection.shard.contains(job) && owns_its_file(job))
                shown.push_back(job.full_name());
        sheet_.emplace(options.sheet, shown, batch_.scene.views.size());
    }

    // For --watch, adds every file that a job has read to `files_read`, with its hash.
    Status run(std::map<Path, std::string>& files_read) {
        const std::size_t total = plan_.count_in(batch_.selection.shard);
        Console console(batch_.console, total);
        const auto finish = [&](const Job& job, const Outcome& outcome) {
            std::set<Path> inputs;
            for (const auto& [path, hash] : outcome.inputs) {
                if (!hash.empty()) inputs.insert(path);
                // If the file changed during the run, this keeps the first hash.
                if (options_.watch) files_read.emplace(path, hash);
            }
            if (!options_.depfile.empty() && owns_its_file(job))
                dependencies_[job.full_name()] = {paths_of(job), std::move(inputs)};
            if (sheet_) sheet_->add(job, outcome);
        };
        const Status status =
            run_batch(plan_, batch_,
                      {.output_paths = [&](const Job& job) { return paths_of(job); },
                       .needs_all_inputs = options_.watch || !options_.depfile.empty(),
                       .run = [&](const ActiveJob& active) { return render_job(active); },
                       .collect = [&](const Job& job, Outcome& outcome) { collect_frame(job, outcome); },
                       .finish = finish},
                      guard_, console);
        if (total != 1) console.summarize("job");
        if (sheet_) guard_.write(sheet_->file());
        if (!options_.depfile.empty()) write_depfile();
        return status;
    }

private:
    void check_animation() const {
        if (!batch_.scene.aovs.empty() || batch_.selection.shard.count > 1)
            throw bad_usage("an animation cannot go with --aov or --shard",
                            "put {frame} in -o, for a file of each frame");
        std::map<std::string, int> frames;
        for (const Plan::Entry& entry : plan_.entries) ++frames[plan_.job(entry).name];
        if (std::ranges::any_of(frames, [&](const auto& entry) { return entry.second < batch_.scene.sequence.count; }))
            throw bad_usage("--only leaves out some frames of an animation", "choose them with --frames");
    }

    // The first frame of an animation stands for the others.
    bool owns_its_file(const Job& job) const {
        return !pattern_.is_animation() || job.frame == batch_.scene.sequence.first;
    }

    std::vector<OutputTarget> targets_of(const Job& job) const {
        return output_targets(pattern_.path_of(job), batch_.scene.aovs);
    }

    std::vector<Path> paths_of(const Job& job) const {
        std::vector<Path> paths;
        if (!pattern_.is_standard_output() && owns_its_file(job))
            std::ranges::transform(targets_of(job), std::back_inserter(paths), &OutputTarget::path);
        return paths;
    }

    Outcome render_job(const ActiveJob& active) {
        const std::vector<OutputTarget> targets = targets_of(active.job);
        const std::string key = pattern_.is_animation()
                                    ? animation_key(active.scene, active.world, batch_.scene.sequence)
                                    : job_key(active.scene, active.world);
        Json::Array paths;
        for (const OutputTarget& target : targets) paths.emplace_back(target.path.string());
        Outcome outcome{.verdict = Verdict::skipped, .details = Json::Object{{"outputs", std::move(paths)}}};
        const bool is_on_sheet = sheet_ && sheet_->shows(active.job);
        const auto is_up_to_date = [&](const OutputTarget& target) {
            return file_exists(target.path) && is_intact(read_file(target.path, limits::asset_bytes), key);
        };
        if (options_.resume && std::ranges::all_of(targets, is_up_to_date)) {
            if (is_on_sheet)
                outcome.thumbnail =
                    sheet_->thumbnail_of(pattern_.is_animation() ? active.renderer.render(active.world).encoded
                                                                 : read_image(targets[0].path));
            return outcome;
        }

        if (targets[0].kind == OutputTarget::Kind::webp) check_webp_size(active.world.scene().image.size());
        RenderRequest request = request_for(targets);
        request.progress = active.progress;
        PassDump dump(plan_.size() > 1 ? options_.dump / active.job.full_name() : options_.dump);
        if (!options_.dump.empty()) request.observer = &dump;
        Rendering rendering = active.renderer.render(active.world, request);
        outcome.files = dump.take_files();
        outcome.verdict = Verdict::rendered;
        outcome.details.set("device", active.renderer.device_info().renderer);
        outcome.diagnostics = std::move(rendering.warnings);
        if (rendering.non_finite_samples > 0)
            outcome.diagnostics.push_back(serious_warning_at(
                {active.job.input}, non_finite_text(rendering),
                Renderer::read_shaders(active.world) ? "`tintype debug --nan` finds the line that makes it" : ""));
        if (is_on_sheet) outcome.thumbnail = sheet_->thumbnail_of(output_image(targets[0], rendering, active.world));
        if (pattern_.is_animation())
            store_frame(outcome, targets[0], rendering.encoded, active.world.scene().fps, blank_mark(key));
        else
            for (const OutputTarget& target : targets)
                outcome.files.push_back({target.path, encode_output(target, rendering, active.world, blank_mark(key))});
        return outcome;
    }

    void collect_frame(const Job& job, Outcome& outcome) {
        if (!pattern_.is_animation()) return;
        const OutputTarget target = targets_of(job)[0];
        AnimationFile& animation = animations_.try_emplace(target.path, target, batch_.scene.sequence).first->second;
        if (std::optional<OutputFile> file = animation.add(*job.frame, outcome))
            outcome.files.push_back(std::move(*file));
        outcome.details.erase("animation");
    }

    void write_depfile() {
        std::vector<Dependencies> in_order;
        std::map<Path, std::size_t> first_of_input;
        for (std::size_t index = 0; index < plan_.size(); ++index) {
            const Job job = plan_.job(index);
            auto entry = dependencies_.extract(job.full_name());
            if (!entry) continue;
            // One Make rule renders all variants and frames of a scene, so its first output depends on the inputs of
            // them all.
            const auto [first, is_new] = first_of_input.try_emplace(job.input, in_order.size());
            if (!is_new)
                in_order[first->second].inputs.insert(entry.mapped().inputs.begin(), entry.mapped().inputs.end());
            in_order.push_back(std::move(entry.mapped()));
        }
        const OutputFile file{options_.depfile, depfile_text(in_order, options_.depfile_reader)};
        guard_.write(file);
        if (file.path != "-") add_to_list(file, "depfile");  // Ninja takes no comment, so there is no room for a mark.
    }

    BatchOptions batch_;
    const RenderOptions& options_;
    Plan plan_;
    OutputPattern pattern_;
    OutputGuard guard_;
    std::optional<ContactSheet> sheet_;
    std::map<Path, AnimationFile> animations_;
    std::map<std::string, Dependencies> dependencies_;
};

}  // namespace

Status run_render(BatchOptions batch, const RenderOptions& options) {
    std::map<Path, std::string> files_read;
    if (!options.watch) return RenderRun(std::move(batch), options).run(files_read);

    for (RenderOptions round = options;; round.resume = true) {
        const std::vector<InputFile> listed = find_inputs(batch.selection);
        Console console(batch.console, 0);
        files_read.clear();
        try {
            RenderRun(batch, round).run(files_read);
        } catch (const Failure& failure) {
            if (!round.resume) throw;
            for (const Diagnostic& diagnostic : failure.diagnostics()) console.report(diagnostic);
        }
        console.print_line("watching for changes; Ctrl-C stops");
        wait_for_change(files_read, batch.selection, listed);
    }
}

}  // namespace tintype
