// The commands that compare images, and that work on the results.
#include "cli/command.hpp"
#include "regress/commands/accept.hpp"
#include "regress/commands/compare_command.hpp"
#include "regress/commands/merge.hpp"
#include "regress/commands/test_command.hpp"
#include "regress/reports/markdown.hpp"
#include "regress/reports/results_folder.hpp"

namespace tintype {
namespace {

void add_coverage_options(Command& command, TestOptions& options, const char* help) {
    command.option("--coverage", "FILE", options.coverage_file, help);
    command
        .repeatable("--coverage-of", "GLOB", options.coverage_globs,
                    "Count these GLSL files too, even if no test includes them")
        ->needs("--coverage");
}

// A CI server must not find the last run's summary, or its reports, after this one has failed to start.
void add_markdown_option(Command& command, Path& file, const std::function<Path()>& results_folder = {}) {
    command.option("--markdown", "FILE", file, "Write a short summary, for a pull request");
    command.on_failure = [&, results_folder](const Failure& failure) {
        for (const std::string& typed : command.typed("--markdown")) withdraw_summary(typed, failure.what());
        if (const Path folder = results_folder ? results_folder() : ""; !folder.empty())
            replace_reports(folder, failure);
    };
}

}  // namespace

void declare_test(Command& command) {
    command.examples("  tintype test                  the scenes in scenes/, against golden/\n"
                     "  tintype test -u               write the goldens that are missing or differ\n"
                     "  tintype test --shard 2/8 --out results/2");
    auto& options = command.keep<TestOptions>();
    BatchOptions& batch =
        add_batch_options(command, [&](const BatchOptions& jobs) { return run_tests(jobs, options); });
    add_overwrite_option(command, batch.overwrite);
    add_aov_option(command, options.aovs);
    command.option("--golden", "DIR", options.golden_folder, "The goldens; by default golden");
    command.option("--out", "DIR", options.results_folder, "Where results go; by default test-results");
    command.flag("-u,--update", options.update, "Write the goldens that are missing or differ");
    command.flag("--refresh", options.refresh,
                 "Rewrite the goldens that pass, so that this machine gets the strict rule");
    command.flag("--prune", options.prune, "After a complete run, delete goldens that no scene makes");
    add_coverage_options(command, options, "Write the lines and branches of your GLSL that ran, for lcov");
    command.flag("--changed", options.only_changed, "Draw only what has changed since it last passed")
        ->excludes("--refresh", "--coverage");
    add_markdown_option(command, options.markdown_file, [&]() -> Path {
        const std::vector<std::string> out = command.typed("--out");
        return command.app.count("--print-scene") > 0 ? "" : out.empty() ? options.results_folder.string() : out.back();
    });
    command.option("--tolerance", "T", options.tolerance, "In place of each scene's: 1 is the tolerant rule, 0 exact")
        ->check(number_between(0, 1000));
    command.steps.emplace_back([&] {
        options.scene_arguments = scene_arguments(command);
        add_test_defaults(batch.selection, options);
    });
}

void declare_accept(Command& command) {
    command.examples("  tintype accept harbour harbour@night\n"
                     "  tintype accept --all --from downloads/test-results");
    auto& request = command.keep<AcceptRequest>();
    bool& takes_all = command.keep(false);
    command.option("NAME", "", request.names, "The tests");
    command.flag("--all", takes_all, "Every test that failed or had no golden");
    command.option("--golden", "DIR", request.golden_folder, "The goldens; by default golden");
    command.option("--from", "DIR", request.results_folder, "The run's results; by default test-results");
    command.option("--run", "ID", request.run_id, "Refuse the results of any other run; the report gives it");
    command.run = [&] {
        if (takes_all != request.names.empty()) throw bad_usage("name the tests to accept, or else give --all");
        return run_accept(request);
    };
}

void declare_report(Command& command) {
    command.examples("  tintype report results/* -o test-results");
    auto& options = command.keep<TestOptions>();
    auto& shards = command.keep<std::vector<Path>>();
    bool& overwrite = command.keep(false);
    command.option("DIR", "", shards, "The shards' results folders")->required();
    command.option("-o,--output", "DIR", options.results_folder, "Where the merged results go")->required();
    add_coverage_options(command, options, "Write the shards' merged coverage, for lcov");
    add_markdown_option(command, options.markdown_file, [&]() -> Path {
        const std::vector<std::string> out = command.typed("--output"), folders = command.typed("DIR");
        return out.empty() || is_needed_for_merge(out.back(), {folders.begin(), folders.end()}) ? "" : out.back();
    });
    add_overwrite_option(command, overwrite);
    command.run = [&] { return run_merge(shards, options, overwrite); };
}

void declare_compare(Command& command) {
    command.examples("  tintype compare before.png after.png --diff difference.png\n"
                     "  tintype compare old.glb new.glb --diff sheet.png --markdown pr.md\n"
                     "  tintype compare golden/ renders/ --json");
    auto& request = command.keep<CompareRequest>();
    auto& ignored = command.keep<std::vector<std::string>>();
    command.option("EXPECTED", "", request.expected, "An image, a model or a folder")->required();
    command.option("ACTUAL", "", request.actual, "An image, a model or a folder")->required();
    command.option("--diff", "PATH", request.difference,
                   "Write a picture of the difference; for folders, into this folder");
    command.option("--tolerance", "T", request.options.tolerance, "1 is the default rule, 0 exact, 2 twice as lenient")
        ->check(number_between(0, 1000));
    command.repeatable("--ignore", "X,Y,W,H", ignored, "Leave this rectangle out");
    add_markdown_option(command, request.markdown);
    add_model_options(command, command.keep<SceneArguments>(), request.models.scene);
    add_device_option(command, request.models.renderer.device);
    add_overwrite_option(command, request.overwrite);
    command.flag("--json", request.json, "Print one line of JSON for each pair");
    command.run = [&] {
        std::ranges::transform(ignored, std::back_inserter(request.options.ignore), parse_rectangle);
        return run_compare(request);
    };
}

}  // namespace tintype
