#include "regress/testing/against.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "regress/testing/image_test.hpp"
#include "regress/testing/model_test.hpp"
#include "regress/testing/scene_test.hpp"
#include "world/import/import.hpp"

#include <unordered_set>

namespace tintype {
namespace {

std::vector<Goldens> no_goldens(const Job& job) {
    return vector_of(image_names(job), [](const Path& name) { return Goldens{name}; });
}

Golden golden_of_revision(const Job& old, std::string bytes, const std::string& revision) {
    return {old.input, true, "it is held against " + revision, std::move(bytes)};
}

// A review draws its own views of the model alone, so it stands for a job only if that asks for no more.
bool is_bare_model(const ActiveJob& active) {
    const Job& job = active.job;
    const TestSettings& settings = active.world.scene().test;
    return is_model_file(job.input) && job.options->template_scene.empty() && job.options->aovs.empty() &&
           job.view.empty() && !job.frame && active.scene.files.size() == 1 && settings.ignore.empty() &&
           settings.expect.empty();
}

// Whether the test asks for something that the revision's run has not checked, so that equal inputs prove nothing.
bool has_new_checks(const Job& job, const Job& old, const TestSettings& settings) {
    const auto block_of = [](const Job& each) { return each.own_test_block ? *each.own_test_block : Json(); };
    if (block_of(job) != block_of(old)) return true;
    if (settings.expect.empty()) return false;
    const Source& source = *settings.expect[0].location.origin.source;
    return !source.has_lines || source.name == job.options->project->file;
}

// For a test whose input had this failure at the revision. Mending it is a change like any other.
Outcome as_mended(Outcome outcome, const Failure& failure) {
    outcome.notes = {"it had an error before: " + split(to_string(failure.diagnostics().front()), '\n')[0]};
    outcome.verdict = Verdict::failed;
    outcome.status = Status::different;
    return outcome;
}

}  // namespace

RevisionTests::RevisionTests(const Path& folder, const TestOptions& options, const std::function<Plan()>& plan)
    : options_(options), revision_(folder, options.against.value()) {
    revision_.look([&] { plan_ = plan(); });
    // A file that git ignores is on the disk for both sides, but the revision has no test of it.
    std::erase_if(plan_.entries,
                  [&](const Plan::Entry& entry) { return !revision_.has(plan_.scenes[entry.scene].input); });
    for (std::size_t i = 0; i < plan_.size(); ++i) by_name_.emplace(plan_.job(i).full_name(), i);
}

std::vector<std::string> RevisionTests::gone_from(const Plan& now, Shard shard) const {
    std::unordered_set<std::string> names, unreadable;
    for (std::size_t i = 0; i < now.size(); ++i) names.insert(now.job(i).full_name());
    for (const Job& job : now.scenes)
        if (job.is_unreadable) unreadable.insert(job.input);
    std::vector<std::string> gone;
    for (std::size_t i = 0; i < plan_.size(); ++i)
        if (const Job old = plan_.job(i);
            shard.contains(old) && !names.contains(old.full_name()) && !unreadable.contains(old.input))
            gone.push_back(old.full_name());
    return gone;
}

Outcome RevisionTests::test(const Job& job, Worker& worker) {
    std::optional<Job> old;
    for (auto [entry, end] = by_name_.equal_range(job.full_name()); entry != end; ++entry)
        if (Job named = plan_.job(entry->second); named.is_image == job.is_image && (!old || named.input == job.input))
            old = std::move(named);
    if (old) {
        // The project's settings are for the present scene, and may name what the old one lacks.
        SceneOptions plain = *job.options;
        plain.project = std::make_shared<const Project>();
        old->options = std::make_shared<const SceneOptions>(std::move(plain));
    }
    Outcome outcome = job.is_image ? test_image(job, old, worker) : worker.run(job, [&](const ActiveJob& active) {
        return old ? test_drawn(active, *old, worker) : test_scene(active, no_goldens(job), options_);
    });
    if (!old && revision_.leaves_out(job.input))
        outcome.diagnostics.push_back(serious_warning_at(
            {job.input}, "git ignores this file, or it lies outside the repository, so no revision has it",
            "commit it, or test it against goldens"));
    return outcome;
}

Outcome RevisionTests::test_image(const Job& job, const std::optional<Job>& old, Worker& worker) {
    Goldens goldens = no_goldens(job)[0];
    const TestSettings settings = test_settings_of(job);
    ImageTest image(job, settings, goldens, options_, worker.inputs);
    if (!old) return image.run();
    std::string bytes;
    const std::optional<Failure> failure = bad_input_of([&] {
        revision_.look([&] {
            bytes = read_file(old->input, limits::asset_bytes);
            compare_with_itself({old->input, bytes}, {});
        });
    });
    if (failure && revision_.is_incomplete()) throw Failure(*failure);
    if (failure) return as_mended(image.run(), *failure);
    if (bytes == worker.inputs.read(job.input).bytes && !has_new_checks(job, *old, settings))
        return {.verdict = Verdict::unchanged};
    goldens.answers.push_back(golden_of_revision(*old, std::move(bytes), revision_.name()));
    return image.run();
}

Outcome RevisionTests::test_drawn(const ActiveJob& active, const Job& old, Worker& worker) {
    const Job& job = active.job;
    const TestSettings& settings = active.world.scene().test;
    const std::string key = job_key(active.scene, active.world);
    const bool is_reviewed = is_bare_model(active) && is_model_file(old.input);
    std::vector<Goldens> goldens = no_goldens(job);
    Outcome before;
    try {
        before = worker.run_at(revision_, old, [&](const ActiveJob& then) -> Outcome {
            if (job_key(then.scene, then.world) == key && !has_new_checks(job, old, settings))
                return {.verdict = Verdict::unchanged};
            if (is_reviewed) return {};
            std::vector<std::string> files = draw_goldens(then);
            for (std::size_t i = 0; i < files.size(); ++i)
                goldens[i].answers.push_back(golden_of_revision(old, std::move(files[i]), revision_.name()));
            return {};
        });
    } catch (const Failure& failure) {
        if (failure.status() != Status::bad_input || revision_.is_incomplete()) throw;
        return as_mended(test_scene(active, no_goldens(job), options_), failure);
    }
    if (before.verdict == Verdict::unchanged && !before.diagnostics.empty())
        before.notes = {"it reads files that git does not keep, so a change of those would not show"};
    if (before.verdict == Verdict::unchanged) return before;

    const auto review = [&] {
        const ModelPair pair{{old.input, old.folder, {}, old.model_folders},
                             {job.input, job.folder, {}, job.model_folders},
                             &revision_,
                             true};
        const CompareOptions rule{.tolerance = options_.tolerance.value_or(1)};
        return model_outcome(job, review_models(pair, *old.options, rule, worker), settings, options_);
    };
    Outcome outcome = is_reviewed ? review() : test_scene(active, std::move(goldens), options_);
    std::ranges::move(before.diagnostics, std::back_inserter(outcome.diagnostics));
    return outcome;
}

}  // namespace tintype
