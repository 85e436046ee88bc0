#include "regress/commands/test_command.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "regress/testing/against.hpp"
#include "regress/testing/golden_survey.hpp"
#include "regress/testing/image_test.hpp"
#include "regress/testing/scene_test.hpp"
#include "regress/testing/test_rule.hpp"
#include "regress/testing/test_run.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

void check_test_options(const Selection& selection, const std::vector<TestSource>& sources,
                        const TestOptions& options) {
    if (is_within(resolved(options.results_folder), resolved(options.golden_folder)))
        throw bad_usage("the results folder must lie outside the golden folder");
    if (options.against && std::ranges::count(selection.inputs, "-") > 0)
        throw bad_usage("--against takes files, since no revision has standard input");
    if (!options.prune) return;
    if (!selection.only.empty() || selection.shard.count > 1 || !std::ranges::all_of(selection.inputs, folder_exists))
        throw bad_usage("--prune needs a complete run, since a part cannot tell which goldens are orphans",
                        "give whole folders, without --only or --shard");
    for (const TestSource& source : sources)
        for (const Path& input : source.selection.inputs)
            if (is_within(resolved(input), resolved(options.golden_folder)))
                throw bad_usage("--prune would take any image among the scenes for an orphan",
                                "keep the goldens in a folder of their own");
}

std::string suite_hash(const Plan& plan) {
    std::vector<std::string> names(plan.size());
    for (std::size_t i = 0; i < plan.size(); ++i) names[i] = plan.job(i).full_name();
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return content_hash(join(names, "\n"));
}

// An input that gives no test is a mistake, or else its program has not run.
void check_inputs_exist(const TestSource& source) {
    for (const Path& input : source.selection.inputs) {
        if (is_absent_folder(input, source)) read_file_start(input, 0);
        if (source.entry == nullptr || !find_inputs(source.selection).empty()) continue;
        const std::vector<std::string>& match = source.entry->match;
        throw bad_file(input, match.empty() ? "it holds no scene" : "nothing in it matches " + join(match, " or "),
                       R"(choose its files with "match", as in {"folder": "shots", "match": ["*.png"]})");
    }
}

// Tries the options of one of the project's inputs on its first scene, so that a bad value stops the run.
void check_input_options(const Plan& plan, const TestSource& source) {
    const auto first = std::ranges::find_if(
        plan.scenes, [&](const Job& job) { return job.options == source.options && !job.is_image; });
    if (first == plan.scenes.end()) {
        if (std::ranges::count(plan.scenes, source.options, &Job::options) == 0) return;
        source.entry->options_location.fail(R"("options" change what is drawn, and all of these inputs are images)");
    }
    DocumentCache documents;
    Inputs inputs;
    if (const std::optional<Failure> failure = bad_input_of([&] { load_scene(*first, documents, inputs); }))
        for (const Diagnostic& diagnostic : failure->diagnostics())
            if (diagnostic.where.file == source.options->project->file) throw bad_input(diagnostic);
}

void check_sources(const Plan& plan, const BatchOptions& batch, const std::vector<TestSource>& sources,
                   const std::optional<GoldenSurvey>& survey) {
    Selection all = sources[0].selection;
    all.inputs.clear();
    for (const TestSource& source : sources) {
        std::ranges::copy(source.selection.inputs, std::back_inserter(all.inputs));
        const FileRef named_at = source.entry != nullptr ? source.entry->path : FileRef();
        if (!survey || !survey->has_absent_images(source))
            named_at.with_error_location([&] { check_inputs_exist(source); });
        if (source.entry != nullptr && !source.entry->options.empty()) check_input_options(plan, source);
    }
    plan.check(all, batch.scene);
}

// Only a run over all of the project's inputs knows every name.
Diagnostics unused_patterns(const Plan& plan, const BatchOptions& batch) {
    const Project& project = *batch.scene.project;
    const bool is_whole = project.inputs.empty() ? std::ranges::all_of(batch.selection.inputs, folder_exists)
                                                 : batch.selection.inputs.empty() && batch.selection.match.empty();
    if (project.tests.empty() || !is_whole || !batch.selection.only.empty()) return {};
    std::set<std::size_t> used;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < plan.size(); ++i) {
        const Job job = plan.job(i);
        used.merge(project.entries_for({job.name, names.emplace_back(job.full_name())}));
    }
    Diagnostics warnings;
    for (std::size_t i = 0; i < project.tests.size(); ++i) {
        if (used.contains(i)) continue;
        const NamedSettings& entry = project.tests[i];
        const std::string close = entry.glob.starts_with("scenes/")    ? entry.glob.substr(entry.glob.find('/') + 1)
                                  : warnings.size() < limits::warnings ? closest_word(entry.glob, names)
                                                                       : "";
        warnings.push_back(entry.settings.location.warning(in_quotes(entry.glob) + " matches no test",
                                                           close.empty()
                                                               ? "a test's name is such as " + in_quotes(names.at(0))
                                                               : "did you mean " + in_quotes(close) + '?'));
    }
    return warnings;
}

void prune_or_report(const std::vector<Orphan>& orphans, TestRun& run, const TestOptions& options, bool overwrite,
                     Console& console) {
    // Prune only if no job had an error: a scene that did not load may read files that are not known.
    const bool may_prune = options.prune && run.results.status() <= Status::different;
    bool has_shared = false;
    for (const auto& [path, is_of_image, is_own] : orphans) {
        if (run.images_read.contains(resolved(path))) continue;
        const bool prunes =
            may_prune && is_own && (is_of_image || overwrite || (is_written_by_tintype(path) && !is_read_only(path)));
        if (prunes) std::filesystem::remove(path);
        if (!prunes) run.results.orphans.push_back(path.lexically_proximate(options.golden_folder));
        has_shared = has_shared || !is_own;
        console.print_line((prunes ? "pruned " : "orphan: ") + path.string());
    }
    if (run.results.orphans.empty()) return;
    console.print_line(
        options.prune && !may_prune ? "nothing was pruned, because a job had an error"
        : has_shared ? "no scene makes those goldens; --prune deletes the shared ones only in a run without a platform"
        : may_prune  ? "each \"orphan\" was kept, because tintype did not write it or it is read-only; "
                       "--prune --overwrite deletes them"
                     : "no scene makes those goldens; --prune deletes them");
}

std::vector<Goldens> read_goldens(const Job& job, const TestSettings& settings, GoldenFinder& finder) {
    return vector_of(image_names(job), [&](const Path& name) {
        Goldens goldens = finder.find(job, settings, name);
        goldens.read();
        return goldens;
    });
}

Outcome test_with_goldens(const Job& job, Worker& worker, GoldenFinder& finder, const TestOptions& options) {
    if (!job.is_image)
        return worker.run(job, [&](const ActiveJob& active) {
            return test_scene(active, read_goldens(job, active.world.scene().test, finder), options);
        });
    const TestSettings settings = test_settings_of(job);
    const Goldens goldens = std::move(read_goldens(job, settings, finder)[0]);
    if (goldens.answers.empty() || name_is_taken(job.input))
        return ImageTest(job, settings, goldens, options, worker.inputs).run();
    const std::string files =
        short_list(vector_of(goldens.answers, [](const Golden& golden) { return golden.path.string(); }), 3);
    Outcome outcome = absent_image(job, settings, goldens, options,
                                   fmt::format("{} has not been written; if its test has gone for good, delete {}{}",
                                               job.input.string(), files,
                                               options.prune || goldens.is_in_place ? "" : ", or run with --prune"));
    if (options.prune)
        outcome.notes.emplace_back(
            "--prune keeps the goldens that other platforms may use, those of a folder that has no image, "
            "and without --overwrite those of a pattern");
    return outcome;
}

}  // namespace

Status run_tests(const BatchOptions& batch, const std::vector<TestSource>& sources, TestOptions options) {
    const Selection& selection = batch.selection;
    check_test_options(selection, sources, options);
    const bool writes_goldens = options.update || options.refresh;
    std::map<std::string, std::string> in_place;  // The goldens that patterns name, with the tests that write them.
    std::set<std::string> refreshed;              // And their alternatives.
    const Path golden_folder = absolute_normal(options.golden_folder);
    TestRun run(batch, options, [&](const Path& file) {
        const Path path = absolute_normal(file);
        return is_within(path, golden_folder) || in_place.contains(path) || refreshed.contains(path);
    });

    GoldenFinder finder(options.golden_folder, options.platform);
    Plan plan = plan_sources(sources);
    std::optional<GoldenSurvey> survey;
    std::optional<RevisionTests> revision;
    if (options.against)
        revision.emplace(project_folder(*batch.scene.project, selection.inputs) / ".", options, [&] {
            Plan old = plan_sources(sources);
            old.select(selection.only);
            return old;
        });
    else
        survey.emplace(plan, sources, finder, options, batch.overwrite);
    check_sources(plan, batch, sources, survey);
    plan.select(selection.only);
    if (plan.size() == 0) throw nothing_selected(plan, selection.only);
    check_masks(plan, selection.shard, options, finder);
    run.results.suite = suite_hash(plan);

    const auto output_paths = [&](const Job& job) {
        const TestSettings settings = test_settings_of(job);
        std::vector<Path> paths;
        for (const Path& name : image_names(job)) {
            if (settings.golden.empty()) paths.push_back(finder.own_folder() / name);
            // Tests may share a golden that a pattern names, as long as none writes it.
            if (settings.golden.empty() || !writes_goldens) continue;
            const Goldens goldens = finder.find(job, settings, name);
            if (goldens.target.empty()) continue;
            paths.push_back(goldens.target);
            const std::string& writer =
                in_place.try_emplace(absolute_normal(goldens.target), job.full_name()).first->second;
            if (writer != job.full_name())
                settings.golden[0].location.fail(
                    fmt::format("{} and {} would both write {}", writer, job.full_name(), goldens.target.string()),
                    "tell them apart with {name} or {subfolder}, or choose one with --only");
            for (const Golden& golden : goldens.answers) refreshed.insert(absolute_normal(golden.path));
        }
        return paths;
    };
    const auto test = [&](const Job& job, Worker& worker) {
        // Results store file names in JSON, which can hold only UTF-8.
        if (valid_utf8(job.name) != job.name)
            throw bad_file(job.input, "a test's name must be valid UTF-8", "rename the file");
        return revision ? revision->test(job, worker) : test_with_goldens(job, worker, finder, options);
    };
    Console console(batch.console, plan.count_in(selection.shard));
    for (const Diagnostic& warning : unused_patterns(plan, batch)) console.report(warning);
    run.run(plan, {.output_paths = output_paths, .writes_outputs = writes_goldens, .run_unloaded = test}, console);

    if (survey) prune_or_report(survey->orphans, run, options, batch.overwrite, console);
    if (revision) run.results.gone = revision->gone_from(plan, selection.shard);
    for (const std::string& name : run.results.gone) console.print_line("gone: " + name, true);
    return run.finish(console);
}

}  // namespace tintype
