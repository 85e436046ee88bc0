#include "regress/testing/test_run.hpp"

#include "base/text.hpp"
#include "batch/run/input_search.hpp"
#include "regress/coverage/counted_files.hpp"
#include "regress/coverage/lcov.hpp"
#include "regress/goldens/orphans.hpp"
#include "regress/reports/accept_command.hpp"
#include "regress/reports/markdown.hpp"

#include <utility>

namespace tintype {
namespace {

// The images in the results folder that a job reads.
std::set<Path> inputs_among_results(const Plan& plan, const BatchOptions& batch, const Path& results_folder) {
    const Path folder = results_folder / "images";
    std::set<Path> images, inputs;
    for (const Path& name : list_files(folder, is_image_file)) images.insert(resolved(folder / name));
    for (const auto& [image, reader] : find_readers(images, plan.scenes, batch)) inputs.insert(image);
    return inputs;
}

// `accept` does not know this run's options, so it cannot tell all of the inputs itself.
void protect_goldens_that_are_inputs(Results& results, const std::set<Path>& images_read) {
    for (TestResult& test : results.tests) {
        const auto is_input = [&](const ImageResult& image) {
            return images_read.contains(resolved(Path(image.is_in_place ? "" : results.golden_folder) / image.golden));
        };
        if (!test.acceptable || std::ranges::none_of(test.images, is_input)) continue;
        test.notes.insert(test.notes.begin(), "the golden is also an input of this run, so it cannot be replaced");
        test.acceptable = false;
    }
}

}  // namespace

TestRun::TestRun(const BatchOptions& batch, TestOptions& options, const std::function<bool(const Path&)>& is_golden,
                 const NamedOutput& other_output, const std::vector<Path>& inputs)
    : results{.shard = batch.selection.shard,
              .golden_folder = options.golden_folder,
              .platform = options.platform,
              .against = options.against.value_or("")},
      guard({summary_output(options.markdown_file), coverage_output(options.coverage_file), other_output},
            {.overwrite = batch.overwrite, .is_asked_for = is_golden}),
      batch_(batch), options_(options), is_golden_(is_golden) {
    for (const Path& input : inputs) guard.protect_input(input);
    if (!options.results_folder.empty()) {
        if (!inputs.empty()) guard.check(options.results_folder / "images");
        folder_.emplace(options.results_folder).protect_reports(guard);
    }
    guard.check();
    if (options.only_changed)
        for (const TestResult& test : Results::read_if_any(options.results_folder).tests)
            if (test.status == Status::done) options.passed_before.insert(test.success_key);
    if (folder_) folder_->withdraw_reports(unfinished_run);
    withdraw_summary(options.markdown_file, unfinished_run);
    counted_files_ = files_matching(options.coverage_globs);
    for (const Path& file : counted_files_) guard.protect(file);
    if (!options.coverage_file.empty()) results.coverage.emplace();
}

void TestRun::run(const Plan& plan, JobHandler handler, Console& console) {
    const bool clears = folder_ && !std::exchange(has_started_, true);
    const std::set<Path> results_read = clears ? inputs_among_results(plan, batch_, folder_->path()) : std::set<Path>();
    for (const Path& file : results_read) guard.protect_input(file);
    handler.start = [&] {
        if (clears) folder_->clear(batch_.overwrite, results_read);
    };
    handler.write = [&](const OutputFile& file, Outcome& outcome) {
        const bool is_golden = is_golden_(file.path);
        if (!is_golden && folder_ && is_within(absolute_normal(file.path), absolute_normal(folder_->path())))
            return folder_->write(file);
        write_output(file);
        if (is_golden) outcome.notes.push_back("wrote " + file.path.string());
    };
    handler.finish = [&, also = handler.finish](const Job& job, Outcome& outcome) {
        if (!options_.platform.empty()) outcome.details.set("platform", options_.platform);
        Json record = job_record(job, outcome);
        if (results.coverage) add_coverage(*results.coverage, JsonView(record)["coverage"]);
        record.erase("coverage");
        record.erase("pair");
        results.tests.push_back(TestResult::from_json(record));
        for (const auto& [path, hash] : outcome.inputs)
            if (is_image_file(path)) images_read.insert(resolved(path));
        also(job, outcome);
    };
    run_batch(plan, batch_, handler, guard, console);
}

Status TestRun::finish(Console& console) {
    protect_goldens_that_are_inputs(results, images_read);
    write_results(results, counted_files_, options_, folder_ ? &*folder_ : nullptr, guard, console);
    console.summarize("test");
    const Status status = results.status();
    if (!folder_) return status;
    const auto is_plain = [](const TestResult& test) {
        return test.verdict == Verdict::passed || test.verdict == Verdict::unchanged;
    };
    if (!std::ranges::all_of(results.tests, is_plain))
        console.print_line("report: " + (options_.results_folder / "report.html").string(), status != Status::done);
    if (std::ranges::any_of(results.tests, &TestResult::acceptable))
        console.print_line(
            "if the new images are right: " + AcceptCommand(results, options_.results_folder).text(std::nullopt), true);
    return status;
}

void write_results(Results& results, const std::set<Path>& counted_files, const TestOptions& options,
                   ResultsFolder* folder, const OutputGuard& guard, Console& console) {
    if (results.coverage)
        for (const Diagnostic& warning : add_unincluded_files(*results.coverage, counted_files))
            console.report(warning);
    results.sort_failures_first();
    if (folder != nullptr) folder->write_reports(results);
    if (!options.markdown_file.empty()) guard.write({options.markdown_file, markdown_summary(results, options.link)});
    if (!results.coverage || options.coverage_file.empty()) return;
    guard.write({options.coverage_file, lcov_text(*results.coverage)});
    for (const std::string& line : coverage_summary(*results.coverage)) console.print_line(line);
}

}  // namespace tintype
