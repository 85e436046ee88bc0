#include "regress/commands/accept.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "batch/run/input_search.hpp"
#include "batch/run/runner.hpp"
#include "image/decode.hpp"
#include "regress/reports/results_folder.hpp"

#include <algorithm>

namespace tintype {
namespace {

// All of a test's images are checked before any is written.
std::vector<OutputFile> new_goldens(const TestResult& test, const AcceptRequest& request) {
    const std::vector<std::string> lines = test.lines();
    const std::string cause = lines.empty() ? "" : split(lines.front(), '\n')[0];
    if (test.status > Status::different)
        throw bad_usage("cannot accept " + test.name + ": the job had an error", cause);
    if (!test.acceptable)
        throw bad_usage("cannot accept " + test.name + ": its image cannot become a golden", join(lines, "\n"));

    std::vector<OutputFile> files;
    for (const ImageResult& image : test.images) {
        if (image.actual.empty()) continue;
        const Path golden = request.golden_folder / image.golden;
        if (extension_of(golden) != ".png" && extension_of(golden) != ".exr")
            throw bad_file(golden, "a golden is a PNG or an EXR");
        const std::string present = file_exists(golden) ? content_hash(read_file(golden, limits::asset_bytes)) : "";
        if (present != image.golden_hash && present != image.actual_hash)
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
            if (file_exists(request.golden_folder / image.golden))
                goldens.insert(resolved(request.golden_folder / image.golden));
    BatchOptions batch{.selection = {.roots = {"/"}}};
    if (folder_exists("scenes")) batch.selection.inputs.emplace_back("scenes");
    std::set<std::string> inputs;
    for (const TestResult& test : results.tests)
        if (inputs.insert(test.input).second && file_exists(test.input))
            batch.selection.inputs.emplace_back(test.input);
    if (goldens.empty() || find_inputs(batch.selection).empty()) return {};

    return find_readers(goldens, plan_jobs(batch.selection, batch.scene).scenes, batch);
}

const TestResult& test_named(const Results& results, const std::string& name) {
    const auto found = std::ranges::find(results.tests, name, &TestResult::name);
    if (found != results.tests.end()) return *found;
    throw bad_usage("the run has no test named " + in_quotes(name),
                    suggest(name, vector_of(results.tests, &TestResult::name)));
}

}  // namespace

Status run_accept(const AcceptRequest& request) {
    const FileDescriptor lock = lock_for_reading(request.results_folder);
    const Results results = Results::read(request.results_folder);
    if (request.run_id && *request.run_id != results.run_id())
        throw bad_file(request.results_folder,
                       "these results are not those of the report that gave this command; nothing was accepted",
                       "give the folder that holds that report.html with --from");
    if (results.tests.empty() && !results.problems.empty())
        throw bad_file(request.results_folder,
                       "the last run could not start or did not finish, so there is nothing to accept",
                       "run `tintype test` again");
    auto chosen = vector_of(request.names, [&](const std::string& name) { return &test_named(results, name); });
    for (const TestResult& test : results.tests)
        if (request.names.empty() && test.status != Status::done) chosen.push_back(&test);

    Console console({}, chosen.size());
    if (chosen.empty()) console.print_line("nothing to accept: no test failed");
    const std::map<Path, Job> inputs = goldens_that_are_inputs(chosen, results, request);
    Status worst = Status::done;
    for (const TestResult* test : chosen) {
        if (test->status == Status::done) {
            console.print_line(test->name + " " + name_of(test->verdict) + ", so there is nothing to accept");
            continue;
        }
        try {
            const std::vector<OutputFile> files = new_goldens(*test, request);
            for (const OutputFile& file : files)
                if (const auto input = inputs.find(resolved(file.path)); input != inputs.end())
                    throw output_is_input_error(file.path, "the golden of " + test->name, input->second);
            for (const OutputFile& file : files) {
                write_output(file);
                console.print_line("accepted " + test->name + " -> " + file.path.string());
            }
        } catch (const Failure& failure) {
            worst = std::max(worst, failure.status());
            for (const Diagnostic& diagnostic : failure.diagnostics()) console.report(diagnostic);
        }
    }
    return worst;
}

}  // namespace tintype
