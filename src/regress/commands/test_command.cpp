#include "regress/commands/test_command.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "batch/run/input_search.hpp"
#include "regress/coverage/counted_files.hpp"
#include "regress/coverage/lcov.hpp"
#include "regress/goldens/orphans.hpp"
#include "regress/reports/accept_command.hpp"
#include "regress/reports/markdown.hpp"

#include <algorithm>

namespace tintype {
namespace {

void check_test_options(const Selection& selection, const TestOptions& options) {
    if (is_within(resolved(options.results_folder), resolved(options.golden_folder)))
        throw bad_usage("the results folder must lie outside the golden folder");
    const bool is_complete =
        selection.only.empty() && selection.shard.count == 1 && std::ranges::all_of(selection.inputs, folder_exists);
    if (options.prune && !is_complete)
        throw bad_usage("--prune needs a complete run, since a part cannot tell which goldens are orphans",
                        "give whole folders, without --only or --shard");
    for (const Path& input : selection.inputs)
        if (options.prune && is_within(resolved(input), resolved(options.golden_folder)))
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

void prune_or_report_orphans(Results& results, const std::vector<Path>& orphans, const std::set<Path>& files_read,
                             const TestOptions& options, bool overwrite, Console& console) {
    // Prune only if no job had an error: a scene that did not load may read files that are not known.
    const bool may_prune = options.prune && results.status() <= Status::different;
    for (const Path& orphan : orphans) {
        const Path path = options.golden_folder / orphan;
        if (files_read.contains(resolved(path))) continue;
        const bool prunes = may_prune && (overwrite || (is_written_by_tintype(path) && !is_read_only(path)));
        if (prunes) std::filesystem::remove(path);
        if (!prunes) results.orphans.push_back(orphan);
        console.print_line((prunes ? "pruned " : "orphan: ") + path.string());
    }
    if (results.orphans.empty()) return;
    console.print_line(may_prune ? "each \"orphan\" was kept, because tintype did not write it or it is read-only; "
                                   "--prune --overwrite deletes them"
                       : options.prune ? "nothing was pruned, because a job had an error"
                                       : "no scene makes those goldens; --prune deletes them");
}

// `accept` does not know this run's options, so it cannot tell all of the inputs itself.
void protect_goldens_that_are_inputs(Results& results, const std::set<Path>& files_read, const TestOptions& options) {
    for (TestResult& test : results.tests) {
        const auto is_input = [&](const ImageResult& image) {
            return files_read.contains(resolved(options.golden_folder / image.golden));
        };
        if (!test.acceptable || std::ranges::none_of(test.images, is_input)) continue;
        test.notes.insert(test.notes.begin(), "the golden is also an input of this run, so it cannot be replaced");
        test.acceptable = false;
    }
}

// The images in the results folder that a scene reads.
std::set<Path> inputs_among_results(const Plan& plan, const BatchOptions& batch, const TestOptions& options) {
    const Path folder = options.results_folder / "images";
    std::set<Path> images, inputs;
    for (const Path& name : list_files(folder, {".png", ".exr"})) images.insert(resolved(folder / name));
    for (const auto& [image, reader] : find_readers(images, plan.scenes, batch)) inputs.insert(image);
    return inputs;
}

}  // namespace

void add_test_defaults(Selection& selection, const TestOptions& options) {
    if (selection.inputs.empty() && !folder_exists("scenes"))
        throw bad_usage("no tests: there is no folder named scenes here", "name the scenes or folders to test");
    if (selection.inputs.empty()) selection.inputs = {"scenes"};
    if (selection.roots.empty()) selection.roots = {"scenes", "."};
    selection.skipped_folders = {options.golden_folder, options.results_folder};
}

void write_results(Results& results, const std::set<Path>& counted_files, const TestOptions& options,
                   ResultsFolder& folder, const OutputGuard& guard, Console& console) {
    if (results.coverage)
        for (const Diagnostic& warning : add_unincluded_files(*results.coverage, counted_files))
            console.report(warning);
    folder.write_reports(results);
    if (!options.markdown_file.empty()) guard.write({options.markdown_file, markdown_summary(results)});
    if (!results.coverage || options.coverage_file.empty()) return;
    guard.write({options.coverage_file, lcov_text(*results.coverage)});
    for (const std::string& line : coverage_summary(*results.coverage)) console.print_line(line);
}

Status run_tests(const BatchOptions& batch, TestOptions options) {
    const Selection& selection = batch.selection;
    check_test_options(selection, options);

    const auto is_golden = [&](const Path& file) {
        return is_within(absolute_normal(file), absolute_normal(options.golden_folder));
    };
    // The last run's results are deleted before any job runs, so no file that is left there is our own.
    OutputGuard guard(
        {summary_output(options.markdown_file), coverage_output(options.coverage_file)},
        {.overwrite = batch.overwrite, .is_asked_for = is_golden, .is_own_file = [](const Path&) { return false; }});
    ResultsFolder folder(options.results_folder);
    folder.protect_reports(guard);
    guard.check();
    if (options.only_changed)
        for (const TestResult& test : Results::read_if_any(options.results_folder).tests)
            if (test.status == Status::done) options.passed_before.insert(test.success_key);
    folder.withdraw_reports(unfinished_run);
    withdraw_summary(options.markdown_file, unfinished_run);

    const std::set<Path> counted_files = files_matching(options.coverage_globs);
    for (const Path& file : counted_files) guard.protect(file);
    const Plan plan = plan_jobs(selection, batch.scene);
    const std::set<Path> results_read = inputs_among_results(plan, batch, options);
    for (const Path& file : results_read) guard.protect_input(file);
    Results results{.shard = selection.shard, .suite = suite_hash(plan), .golden_folder = options.golden_folder};
    if (!options.coverage_file.empty()) results.coverage.emplace();
    std::set<Path> files_read;
    const auto output_paths = [&](const Job& job) {
        return vector_of(goldens_of(job, options),
                         [&](const OutputTarget& golden) { return options.golden_folder / golden.path; });
    };
    const auto write = [&](const OutputFile& file, Outcome& outcome) {
        if (!is_golden(file.path)) return folder.write(file);
        write_output(file);
        outcome.notes.push_back("wrote " + file.path.string());
    };
    const auto finish = [&](const Job& job, const Outcome& outcome) {
        Json record = job_record(job, outcome);
        if (results.coverage) add_coverage(*results.coverage, JsonView(record)["coverage"]);
        record.erase("coverage");
        results.tests.push_back(TestResult::from_json(record));
        for (const auto& [path, hash] : outcome.inputs)
            if (extension_of(path) == ".png" || extension_of(path) == ".exr") files_read.insert(resolved(path));
    };
    const JobHandler handler{.output_paths = output_paths,
                             .writes_outputs = options.update || options.refresh,
                             .start = [&] { folder.clear(batch.overwrite, results_read); },
                             .run = [&](const ActiveJob& active) { return run_test_job(active, options); },
                             .write = write,
                             .finish = finish};
    Console console(batch.console, plan.count_in(selection.shard));
    const Status status = run_batch(plan, batch, handler, guard, console);

    prune_or_report_orphans(results, find_orphans(options.golden_folder, selection, plan.scenes), files_read, options,
                            batch.overwrite, console);
    protect_goldens_that_are_inputs(results, files_read, options);
    write_results(results, counted_files, options, folder, guard, console);
    console.summarize("test");
    if (status != Status::done || results.verdict_counts().contains(Verdict::updated))
        console.print_line("report: " + (options.results_folder / "report.html").string(), status != Status::done);
    if (std::ranges::any_of(results.tests, &TestResult::acceptable))
        console.print_line(
            "if the new images are right: " + AcceptCommand(results, options.results_folder).text(std::nullopt), true);
    return status;
}

}  // namespace tintype
