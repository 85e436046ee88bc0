#include "regress/test_command.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "regress/goldens.hpp"
#include "regress/html_report.hpp"
#include "regress/results_folder.hpp"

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

std::string suite_hash(const std::vector<Job>& jobs) {
    std::set<std::string> names;
    for (const Job& job : jobs) names.insert(job.full_name());
    return content_hash(join({names.begin(), names.end()}, "\n"));
}

void settle_orphans(Results& results, const std::vector<Path>& orphans, const std::set<Path>& read,
                    const TestOptions& options, Console& console) {
    // A scene that did not load may have variants that nobody knows of.
    const bool may_prune = options.prune && results.status() <= Status::different;
    for (const Path& orphan : orphans) {
        const Path path = options.golden_folder / orphan;
        if (read.contains(resolved(path))) continue;
        if (may_prune) std::filesystem::remove(path);
        if (!may_prune) results.orphans.push_back(orphan);
        console.say((may_prune ? "pruned " : "orphan: ") + path.string());
    }
    if (!results.orphans.empty())
        console.say(options.prune ? "nothing was pruned, because a job had an error"
                                  : "no scene makes those goldens; --prune deletes them");
}

}  // namespace

BatchOptions with_test_defaults(BatchOptions batch, const TestOptions& options) {
    Selection& selection = batch.selection;
    if (selection.inputs.empty() && !folder_exists("scenes"))
        throw bad_usage("no tests: there is no folder named scenes here", "name the scenes or folders to test");
    if (selection.inputs.empty()) selection.inputs = {"scenes"};
    if (selection.roots.empty()) selection.roots = {"scenes", "."};
    selection.skipped_folders = {options.golden_folder, options.results_folder};
    return batch;
}

Status run_tests(const BatchOptions& batch, const TestOptions& options) {
    const Selection& selection = batch.selection;
    check_test_options(selection, options);

    const std::vector<Job> jobs = plan_jobs(selection, batch.scene);
    ResultsFolder folder(options.results_folder);
    Results results{.shard = selection.shard, .suite = suite_hash(jobs), .golden_folder = options.golden_folder};
    std::set<Path> images_read;
    const JobHandler handler{.claims =
                                 [&](const Job& job) {
                                     std::vector<Path> paths;
                                     for (const Product& golden : goldens_of(job, options))
                                         paths.push_back(options.golden_folder / golden.path);
                                     return paths;
                                 },
                             .writes_claims = options.update,
                             .run = [&](const ActiveJob& active) { return run_test_job(active, options); },
                             .write =
                                 [&](const OutputFile& file) {
                                     const bool is_golden =
                                         is_within(absolute_normal(file.path), absolute_normal(options.golden_folder));
                                     is_golden ? JobHandler::write_output(file) : folder.write(file);
                                 },
                             .finish =
                                 [&](const Job& job, const Outcome& outcome) {
                                     results.tests.push_back(TestResult::from_record(job_record(job, outcome)));
                                     for (const auto& [path, hash] : outcome.inputs)
                                         if (extension_of(path) == ".png" || extension_of(path) == ".exr")
                                             images_read.insert(resolved(path));
                                 }};
    Console console(batch.console, count_in_shard(jobs, selection.shard));
    const Status status = run_batch(jobs, batch, handler, console);

    settle_orphans(results, find_orphans(options.golden_folder, selection, jobs), images_read, options, console);
    const bool any_acceptable = std::ranges::any_of(results.tests, &TestResult::acceptable);
    folder.write_reports(results);
    console.summarize("test");
    if (status != Status::done) console.say("report: " + (options.results_folder / "report.html").string(), true);
    if (any_acceptable)
        console.say("if the new images are right: " + accept_command(std::nullopt, results, options.results_folder),
                    true);
    return status;
}

}  // namespace tintype
