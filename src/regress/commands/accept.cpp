#include "regress/commands/accept.hpp"

#include "base/glob.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "batch/run/input_search.hpp"
#include "batch/run/runner.hpp"
#include "image/decode.hpp"
#include "image/formats.hpp"
#include "regress/goldens/golden_finder.hpp"
#include "regress/reports/results_folder.hpp"

#include <algorithm>

namespace tintype {
namespace {

std::string hash_if_any(const Path& file) {
    return file_exists(file) ? content_hash(read_file(file, limits::asset_bytes)) : "";
}

// Results may come from another machine, so they may not lead out of the working folder. That machine's own path stands
// for the default.
Path golden_folder_of(const Results& results) {
    const Path folder = results.golden_folder;
    if (is_within(absolute_normal(folder), absolute_normal(".")))
        return folder.empty() ? "golden" : absolute_normal(folder).lexically_relative(absolute_normal("."));
    if (folder.is_absolute() && !folder_exists(folder) && !results.is_of_compare) return "golden";
    throw bad_usage("the run's goldens lie outside the working folder; nothing was accepted",
                    "if they are the right ones, add --golden " + shell_word(results.golden_folder));
}

// Whether a test of a run without a platform is to be accepted for one.
bool moves_to_platform(const TestResult& test, const AcceptRequest& request) {
    return test.platform.empty() && !request.platform.empty();
}

Path golden_of(const TestResult& test, const ImageResult& image, const AcceptRequest& request) {
    const Path& folder = request.golden_folder.value();
    if (moves_to_platform(test, request)) return folder / ('@' + request.platform) / image.shown_name();
    return image.is_in_place ? Path(image.golden) : folder / image.golden;
}

// All of a test's images are checked before any is written.
std::vector<OutputFile> new_goldens(const TestResult& test, const AcceptRequest& request) {
    const std::vector<std::string> lines = test.lines();
    const std::string cause = lines.empty() ? "" : split(lines.front(), '\n')[0];
    if (test.status > Status::different)
        throw bad_usage("cannot accept " + test.name + ": the job had an error", cause);
    const bool has_no_image =
        std::ranges::all_of(test.images, [](const ImageResult& image) { return image.actual.empty(); });
    if (!test.acceptable)
        throw bad_usage("cannot accept " + test.name +
                            (has_no_image ? ": it has no new image" : ": its image cannot become a golden"),
                        join(lines, "; "));

    std::vector<OutputFile> files;
    for (const ImageResult& image : test.images) {
        if (image.actual.empty()) continue;
        Path golden = golden_of(test, image, request);
        const bool is_moved = moves_to_platform(test, request);
        const bool is_alternative = request.as_alternative && image.comparison;
        if (is_alternative)
            golden = count_up(
                is_moved || image.alternative.empty() ? numbered(golden, 2)
                : image.is_in_place                   ? Path(image.alternative)
                                                      : request.golden_folder.value() / image.alternative,
                [&](const Path& path) { return name_is_taken(path) && hash_if_any(path) != image.actual_hash; });
        if (std::ranges::count(image_extensions, extension_of(golden)) == 0)
            throw bad_file(golden, "a golden must be an image");
        const std::string present = hash_if_any(golden);
        if (!is_alternative && !is_moved && present != image.golden_hash && present != image.actual_hash)
            throw bad_file(golden, "cannot accept " + test.name + ": this golden has changed since the run",
                           "run the test again");
        std::string bytes = read_saved_file(request.results_folder, image.actual);
        if (content_hash(bytes) != image.actual_hash)
            throw bad_file(request.results_folder / image.actual,
                           "cannot accept " + test.name + ": this is not the image that the run saved");
        decode_image_size(bytes, image.actual);
        files.push_back({golden, std::move(bytes)});
    }
    return files;
}

// The goldens that these tests would replace but that a scene reads as an input. It searches the run's scenes that
// exist on this machine, and those in the default folder.
std::map<Path, Job> goldens_that_are_inputs(const std::vector<const TestResult*>& chosen, const Results& results,
                                            const AcceptRequest& request) {
    std::set<Path> goldens;
    for (const TestResult* test : chosen)
        for (const ImageResult& image : test->images)
            if (const Path golden = golden_of(*test, image, request); file_exists(golden))
                goldens.insert(resolved(golden));
    BatchOptions batch{.selection = {.roots = {"/"}}};
    if (folder_exists("scenes")) batch.selection.inputs.emplace_back("scenes");
    std::set<std::string> inputs;
    for (const TestResult& test : results.tests)
        if (inputs.insert(test.input).second && !is_image_file(test.input) && file_exists(test.input))
            batch.selection.inputs.emplace_back(test.input);
    if (goldens.empty() || find_inputs(batch.selection).empty()) return {};

    return find_readers(goldens, plan_jobs(batch.selection, batch.scene).scenes, batch);
}

// The tests of the request's platform, or all if the run knows nothing of that.
std::vector<const TestResult*> tests_for(const Results& results, const AcceptRequest& request) {
    auto tests = vector_of(results.tests, [](const TestResult& test) { return &test; });
    const auto is_of_platform = [&](const TestResult* test) { return test->platform == request.platform; };
    if (request.platform.empty()) return tests;
    if (std::ranges::any_of(tests, is_of_platform))
        std::erase_if(tests, std::not_fn(is_of_platform));
    else if (request.is_platform_typed &&
             std::ranges::any_of(tests, [](const TestResult* test) { return !test->platform.empty(); }))
        throw bad_file(request.results_folder, "these results are not of the platform " + request.platform);
    return tests;
}

// A name is taken literally if a test has it, and otherwise as a glob, which leaves out the tests that passed.
std::vector<const TestResult*> chosen_tests(const Results& results, const AcceptRequest& request) {
    const std::vector<const TestResult*> tests = tests_for(results, request);
    std::multimap<std::string, const TestResult*> by_name;
    for (const TestResult* test : tests)
        for (const std::string& name : std::set{test->name, results.label_of(*test)}) by_name.emplace(name, test);
    std::vector<const TestResult*> chosen;
    for (const TestResult* test : tests)
        if (request.names.empty() && test->status != Status::done) chosen.push_back(test);
    for (const std::string& name : request.names) {
        bool is_known = by_name.contains(name);
        for (auto [entry, end] = by_name.equal_range(name); entry != end; ++entry) chosen.push_back(entry->second);
        for (const TestResult* test : is_known ? std::vector<const TestResult*>() : tests) {
            if (!matches_glob(test->name, name) && !matches_glob(results.label_of(*test), name)) continue;
            is_known = true;
            if (test->status != Status::done) chosen.push_back(test);
        }
        if (!is_known) throw bad_usage("the run has no test named " + in_quotes(name), suggest(name, keys_of(by_name)));
    }
    return chosen;
}

}  // namespace

Status run_accept(AcceptRequest request) {
    const FileDescriptor lock = lock_for_reading(request.results_folder);
    const Results results = Results::read(request.results_folder);
    if (!results.against.empty())
        throw bad_file(request.results_folder,
                       "this run was against " + results.against + ", so it has no goldens to replace",
                       "when the change is right, merge it");
    if (results.is_of_compare && (request.is_platform_typed || request.as_alternative))
        throw bad_usage("these results are of `compare`, which knows no platforms and no alternatives");
    if (results.is_of_compare) request.platform.clear();
    if (request.run_id && *request.run_id != results.run_id())
        throw bad_file(request.results_folder,
                       "these results are not those of the report that gave this command; nothing was accepted",
                       "give the folder that holds that report.html with --from");
    if (results.tests.empty() && !results.problems.empty())
        throw bad_file(request.results_folder,
                       "the last run could not start or did not finish, so there is nothing to accept",
                       "run `tintype test` again");
    const std::vector<const TestResult*> chosen = chosen_tests(results, request);
    if (!request.golden_folder) request.golden_folder = golden_folder_of(results);

    Console console({}, chosen.size());
    if (chosen.empty()) console.print_line("nothing to accept: no test failed");
    const std::map<Path, Job> inputs = goldens_that_are_inputs(chosen, results, request);
    Status worst = Status::done;
    for (const TestResult* test : chosen) {
        if (test->status == Status::done) {
            console.print_line(
                results.label_of(*test) +
                (test->verdict == Verdict::known_failure ? " is a known failure" : ' ' + name_of(test->verdict)) +
                ", so there is nothing to accept");
            continue;
        }
        try {
            const std::vector<OutputFile> files = new_goldens(*test, request);
            for (const OutputFile& file : files)
                if (const auto input = inputs.find(resolved(file.path)); input != inputs.end())
                    throw output_is_input_error(file.path, "the golden of " + test->name, input->second);
            for (const OutputFile& file : files) {
                write_output(file);
                console.print_line("accepted " + results.label_of(*test) + " -> " + file.path.string());
            }
        } catch (const Failure& failure) {
            worst = std::max(worst, failure.status());
            for (const Diagnostic& diagnostic : failure.diagnostics()) console.report(diagnostic);
        }
    }
    return worst;
}

}  // namespace tintype
