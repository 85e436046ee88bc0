#include "regress/commands/merge.hpp"

#include "base/text.hpp"
#include "regress/commands/test_command.hpp"
#include "regress/coverage/counted_files.hpp"
#include "regress/coverage/lcov.hpp"
#include "regress/reports/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

namespace tintype {
namespace {

class Merger {
public:
    Merger(ResultsFolder& output, bool wants_coverage) : output_(output), wants_coverage_(wants_coverage) {}

    void add(const Path& folder) {
        try {
            const FileDescriptor lock = lock_for_reading(folder);
            add(Results::read(folder), folder);
        } catch (const Failure& failure) {
            add_problem(failure);
        }
    }

    Results finish() {
        std::vector<std::string> missing;
        for (int index = 1; index <= shard_count_; ++index)
            if (!shards_.contains(index)) missing.push_back(fmt::format("{}/{}", index, shard_count_));
        if (!missing.empty())
            merged_.problems.push_back(
                fmt::format("missing shard{} {}", missing.size() > 1 ? "s" : "", join(missing, ", ")));
        return std::move(merged_);
    }

private:
    void add_problem(const Failure& failure) {
        if (failure.status() != Status::bad_input) throw failure;
        const Diagnostic& cause = failure.diagnostics().front();
        merged_.problems.push_back(cause.where.file + ": " + cause.message);
    }

    void add(Results results, const Path& folder) {
        if (results.suite.empty() && results.tests.empty() && !results.problems.empty())
            throw bad_file(folder, results.problems.front());
        if (shards_.empty()) {
            shard_count_ = results.shard.count;
            merged_.suite = results.suite;
            merged_.golden_folder = results.golden_folder;
            merged_.orphans = results.orphans;
        }
        if (results.shard.count != shard_count_ || (shard_count_ > 1 && results.suite != merged_.suite))
            throw bad_file(folder, "these results are of another run: it had other jobs, or another number of shards");
        // Runs that were not sharded can be merged too, if their tests differ.
        if (!shards_.insert(results.shard.index).second && shard_count_ > 1)
            throw bad_file(folder, fmt::format("shard {}/{} is given twice", results.shard.index, shard_count_));
        for (const TestResult& test : results.tests)
            if (names_.contains(test.name)) throw bad_file(folder, "the test " + test.name + " is given twice");

        if (results.coverage)
            add_coverage(merged_.coverage ? *merged_.coverage : merged_.coverage.emplace(), *results.coverage);
        else if (wants_coverage_)
            merged_.problems.push_back(folder.string() + ": these tests were run without --coverage");
        std::ranges::move(results.problems, std::back_inserter(merged_.problems));
        const std::size_t first = merged_.tests.size();
        std::ranges::move(results.tests, std::back_inserter(merged_.tests));
        for (const TestResult& test : std::span(merged_.tests).subspan(first)) {
            names_.insert(test.name);
            for (const ImageResult& image : test.images) {
                for (const std::string& name : image.saved_files()) copy_image(folder, name);
                // Thumbnails are optional, so a CI job may leave them out of what it uploads.
                if (!image.thumbnail.empty() && file_exists(folder / image.thumbnail))
                    copy_image(folder, image.thumbnail);
            }
        }
    }

    // Copies only images: the report runs the scripts in its folder, so no script may come from a shard.
    void copy_image(const Path& folder, const std::string& name) {
        if (!copied_.insert(name).second) return;
        try {
            const std::string extension = extension_of(name);
            if (extension != ".png" && extension != ".exr" && extension != ".jpg")
                throw bad_file(folder / name, "a saved image is a PNG, an EXR or a JPEG");
            output_.write({output_.path() / name, read_saved_file(folder, name)});
        } catch (const Failure& failure) {
            add_problem(failure);
        }
    }

    ResultsFolder& output_;
    bool wants_coverage_;
    Results merged_;
    int shard_count_ = 0;
    std::set<int> shards_;
    std::set<std::string> names_;
    std::set<std::string> copied_;
};

}  // namespace

bool is_needed_for_merge(const Path& output, const std::vector<Path>& folders) {
    if (std::ranges::any_of(folders, [&](const Path& folder) { return resolved(folder) == resolved(output); }))
        return true;
    const Results own = Results::read_if_any(output);
    if (own.shard.count == 1) return false;
    std::set<int> given;
    for (const Path& folder : folders)
        if (const Results other = Results::read_if_any(folder);
            other.suite == own.suite && other.shard.count == own.shard.count)
            given.insert(other.shard.index);
    return !given.empty() && !given.contains(own.shard.index);
}

Status run_merge(const std::vector<Path>& folders, const TestOptions& options, bool overwrite) {
    const Path& output = options.results_folder;
    OutputGuard guard({summary_output(options.markdown_file), coverage_output(options.coverage_file)});
    if (is_needed_for_merge(output, folders))
        throw bad_file(
            output,
            "the output folder is also an input, or holds a shard that the inputs lack; nothing was overwritten",
            "give -o a folder of its own");
    ResultsFolder merged(output);
    merged.protect_reports(guard);
    guard.check();
    withdraw_summary(options.markdown_file, unfinished_run);
    const std::set<Path> counted_files = files_matching(options.coverage_globs);
    for (const Path& file : counted_files) guard.protect(file);
    guard.check();
    merged.clear(overwrite);
    Merger merger(merged, !options.coverage_file.empty());
    for (const Path& folder : folders) merger.add(folder);
    Results results = merger.finish();
    results.sort_failures_first();

    Console console({}, results.tests.size());
    for (const TestResult& test : results.tests)
        if (test.status != Status::done) console.print_line(uppercase(name_of(test.verdict)) + ' ' + test.name, true);
    for (const std::string& problem : results.problems) console.report({.message = problem});
    write_results(results, counted_files, options, merged, guard, console);
    console.print_line(results.summary());
    console.print_line("report: " + (output / "report.html").string());
    return results.status();
}

}  // namespace tintype
