#include "regress/commands/merge.hpp"

#include "base/text.hpp"
#include "image/formats.hpp"
#include "regress/coverage/counted_files.hpp"
#include "regress/coverage/lcov.hpp"
#include "regress/reports/markdown.hpp"
#include "regress/testing/test_run.hpp"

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
        for (const auto& [platform, run] : runs_) {
            std::vector<std::string> missing;
            for (int index = 1; index <= run.shard_count; ++index)
                if (!run.shards.contains(index)) missing.push_back(fmt::format("{}/{}", index, run.shard_count));
            if (!missing.empty())
                merged_.problems.push_back(fmt::format("missing shard{} {}{}", missing.size() > 1 ? "s" : "",
                                                       join(missing, ", "),
                                                       platform.empty() ? "" : " of the platform " + platform));
        }
        if (runs_.size() == 1) merged_.platform = runs_.begin()->first;
        merged_.has_several_platforms = !names_.empty() && names_.begin()->first != names_.rbegin()->first;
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
        if (runs_.empty()) {
            merged_.suite = results.suite;
            merged_.is_of_compare = results.is_of_compare;
            merged_.against = results.against;
            merged_.golden_folder = results.golden_folder;
        }
        Run& run = runs_.try_emplace(results.platform, Run{results.shard.count, results.suite}).first->second;
        if (results.shard.count != run.shard_count || (run.shard_count > 1 && results.suite != run.suite))
            throw bad_file(folder, "these results are of another run: it had other jobs, or another number of shards");
        // Runs that were not sharded can be merged too, if their tests differ.
        if (!run.shards.insert(results.shard.index).second && run.shard_count > 1)
            throw bad_file(folder, fmt::format("shard {}/{} is given twice", results.shard.index, run.shard_count));
        for (const TestResult& test : results.tests)
            if (names_.contains({test.platform, test.name}))
                throw bad_file(folder, "the test " + test.name +
                                           " is given twice; runs on several machines need a --platform each");
        for (const std::string& orphan : results.orphans)
            if (orphans_.insert(orphan).second) merged_.orphans.push_back(orphan);
        for (const std::string& name : results.gone)
            if (gone_.insert(name).second) merged_.gone.push_back(name);

        if (results.coverage)
            add_coverage(merged_.coverage ? *merged_.coverage : merged_.coverage.emplace(), *results.coverage);
        else if (wants_coverage_)
            merged_.problems.push_back(folder.string() + ": these tests were run without --coverage");
        std::ranges::move(results.problems, std::back_inserter(merged_.problems));
        const std::size_t first = merged_.tests.size();
        std::ranges::move(results.tests, std::back_inserter(merged_.tests));
        for (TestResult& test : std::span(merged_.tests).subspan(first)) {
            names_.emplace(test.platform, test.name);
            for (ImageResult& image : test.images) {
                for (std::string* name :
                     {&image.actual, &image.expected_view, &image.actual_view, &image.difference_view})
                    if (!name->empty()) *name = copy_image(folder, *name, results.platform);
                // Thumbnails are optional, so a CI job may leave them out of what it uploads.
                if (!image.thumbnail.empty() && file_exists(folder / image.thumbnail))
                    image.thumbnail = copy_image(folder, image.thumbnail, results.platform);
            }
        }
    }

    // Copies only images: the report runs the scripts in its folder, so no script may come from a shard. Each
    // platform's go into a subfolder, and the new name is returned.
    std::string copy_image(const Path& folder, const std::string& name, const std::string& platform) {
        std::string copy = name;
        const std::string subfolder = '@' + platform + '/';
        if (const std::size_t start = name.find('/') + 1;
            !platform.empty() && !name.substr(start).starts_with(subfolder))
            copy.insert(start, subfolder);
        if (!copied_.insert(copy).second) return copy;
        try {
            if (std::ranges::count(image_extensions, extension_of(name)) == 0)
                throw bad_file(folder / name, "this is not the name of an image");
            output_.write({output_.path() / copy, read_saved_file(folder, name)});
        } catch (const Failure& failure) {
            add_problem(failure);
        }
        return copy;
    }

    // The shards of one platform.
    struct Run {
        int shard_count;
        std::string suite;
        std::set<int> shards{};
    };

    ResultsFolder& output_;
    bool wants_coverage_;
    Results merged_;
    std::map<std::string, Run> runs_;
    std::set<std::pair<std::string, std::string>> names_;  // With their platforms first.
    std::set<std::string> orphans_;
    std::set<std::string> gone_;
    std::set<std::string> copied_;
};

}  // namespace

bool is_needed_for_merge(const Path& output, const std::vector<Path>& folders) {
    if (std::ranges::any_of(folders, [&](const Path& folder) { return resolved(folder) == resolved(output); }))
        return true;
    const Results own = Results::read_if_any(output);
    // A platform's own run that the inputs lack.
    const auto has_other_platform = [&](const Path& folder) {
        const std::string other = Results::read_if_any(folder).platform;
        return !other.empty() && other != own.platform;
    };
    if (!own.platform.empty() && !folders.empty() && std::ranges::all_of(folders, has_other_platform)) return true;
    if (own.shard.count == 1) return false;
    std::set<int> given;
    for (const Path& folder : folders)
        if (const Results other = Results::read_if_any(folder);
            other.suite == own.suite && other.platform == own.platform && other.shard.count == own.shard.count)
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
        if (test.status != Status::done)
            console.print_line(uppercase(name_of(test.verdict)) + ' ' + results.label_of(test), true);
    for (const std::string& problem : results.problems) console.report({.message = problem});
    write_results(results, counted_files, options, &merged, guard, console);
    console.print_line(results.summary());
    console.print_line("report: " + (output / "report.html").string());
    return results.status();
}

}  // namespace tintype
