// The commands that compare images, and that work on the results.
#include "base/text.hpp"
#include "batch/commands/check_command.hpp"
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

void add_platform_option(Command& command, std::string& platform, const char* help) {
    command.option("--platform", "NAME", platform, help);
    command.steps.emplace_back([&] {
        const bool is_typed = command.app.count("--platform") > 0;
        if (const char* preset = std::getenv("TINTYPE_PLATFORM"); preset != nullptr && !is_typed) platform = preset;
        if (!platform.empty() && !is_platform_name(platform))
            throw bad_file(is_typed ? "--platform" : "$TINTYPE_PLATFORM",
                           in_quotes(platform) + " is no name of a platform",
                           "use letters, digits and - _ . +, as in linux-nvidia");
    });
}

// A CI server must not find the last run's summary, or its reports, after this one has failed to start.
void add_markdown_options(Command& command, TestOptions& options, const std::function<Path()>& results_folder) {
    command.option("--markdown", "FILE", options.markdown_file, "Write a short summary, for a pull request");
    command.option("--link", "URL", options.link, "Where the results will be served; the summary then has pictures")
        ->check([](const std::string& link) {
            const bool is_web = lowercase(link).starts_with("https://") || lowercase(link).starts_with("http://");
            const bool is_relative = !link.empty() && link.find(':') == std::string::npos;
            return link.size() <= 2000 && (is_web || is_relative)
                       ? ""
                       : "expected at most 2000 characters of an address such as https://example.com/42/";
        })
        ->needs("--markdown");
    command.on_failure = [&, results_folder](const Failure& failure) {
        for (const std::string& typed : command.typed("--markdown")) withdraw_summary(typed, failure.what());
        if (const Path folder = results_folder(); !folder.empty()) replace_reports(folder, failure);
    };
}

}  // namespace

void declare_test(Command& command) {
    command.examples("  tintype test                  the inputs of tintype.json or else scenes/, against golden/\n"
                     "  tintype test -u               write the goldens that are missing or differ\n"
                     "  tintype test shots/ --match '*.png' --platform nvidia\n"
                     "  tintype test --against origin/main\n"
                     "  tintype test --shard 2/8 --out results/2");
    auto& options = command.keep<TestOptions>();
    auto& config = command.keep<std::optional<Path>>();
    BatchOptions& batch = add_batch_options(command, {});
    command.app.get_option("INPUT")->description("Scenes, models, shaders, images, folders, or - for standard input");
    add_overwrite_option(command, batch.overwrite);
    add_aov_option(command, batch.scene);
    command.option("--config", "FILE", config, "The project's settings; by default tintype.json, if there is one");
    command.option("--golden", "DIR", options.golden_folder, "The goldens; by default golden");
    add_platform_option(command, options.platform,
                        "Prefer and write the goldens in golden/@NAME; by default $TINTYPE_PLATFORM");
    command.option("--out", "DIR", options.results_folder, "Where results go; by default test-results");
    command.flag("-u,--update", options.update, "Write the goldens that are missing or differ");
    command.flag("--refresh", options.refresh,
                 "Rewrite the goldens that pass, so that this machine gets the strict rule");
    command.flag("--prune", options.prune, "After a complete run, delete goldens that no input has");
    add_coverage_options(command, options, "Write the lines and branches of your GLSL that ran, for lcov");
    command.flag("--changed", options.only_changed, "Draw only what has changed since it last passed")
        ->excludes("--refresh", "--coverage");
    command.option("--against", "REV", options.against, "Compare with this git revision, and not with goldens")
        ->excludes("--update", "--refresh", "--prune", "--changed", "--golden", "--coverage");
    add_markdown_options(command, options, [&]() -> Path {
        const std::vector<std::string> out = command.typed("--out");
        return command.app.count("--print-scene") > 0 ? "" : out.empty() ? options.results_folder.string() : out.back();
    });
    command.option("--tolerance", "T", options.tolerance, "In place of each test's: 1 is the tolerant rule, 0 exact")
        ->check(number_between(0, 1000));
    command.run = [&] {
        if (config || name_is_taken(project_file_name))
            batch.scene.project = std::make_shared<const Project>(Project::read(config.value_or(project_file_name)));
        if (command.app.count("--golden") == 0)
            options.golden_folder =
                project_folder(*batch.scene.project, batch.selection.inputs) / options.golden_folder;
        batch.selection.skipped = {options.golden_folder, options.results_folder};
        const std::vector<TestSource> sources =
            test_sources(batch, [&](const ProjectInput& input) { return options_of_input(input, batch.scene); });
        if (command.app.count("--print-scene") == 0) return run_tests(batch, sources, options);
        Plan plan = plan_sources(sources);
        plan.check(sources[0].selection, batch.scene);
        if (std::ranges::all_of(plan.scenes, &Job::is_image))
            throw bad_usage("--print-scene has nothing to print, since all of these inputs are images");
        plan.select(batch.selection.only);
        return print_scenes(plan, batch.selection.shard);
    };
}

void declare_accept(Command& command) {
    command.examples("  tintype accept harbour harbour@night\n"
                     "  tintype accept --all --from downloads/test-results");
    auto& request = command.keep<AcceptRequest>();
    bool& takes_all = command.keep(false);
    command.option("NAME", "", request.names, "The tests");
    command.flag("--all", takes_all, "Every test that failed or had no golden");
    command.flag("--alternative", request.as_alternative, "Add the image as another right answer, and keep the golden");
    command.option("--golden", "DIR", request.golden_folder, "The goldens; by default the run's");
    add_platform_option(command, request.platform, "Write only this platform's goldens; by default $TINTYPE_PLATFORM");
    command.option("--from", "DIR", request.results_folder, "The run's results; by default test-results");
    command.option("--run", "ID", request.run_id, "Refuse the results of any other run; the report gives it");
    command.run = [&] {
        if (takes_all != request.names.empty()) throw bad_usage("name the tests to accept, or else give --all");
        request.is_platform_typed = command.app.count("--platform") > 0;
        return run_accept(request);
    };
}

void declare_report(Command& command) {
    command.examples("  tintype report results/* -o test-results");
    auto& options = command.keep<TestOptions>();
    auto& shards = command.keep<std::vector<Path>>();
    bool& overwrite = command.keep(false);
    command.option("DIR", "", shards, "The results folders of shards or platforms")->required();
    command.option("-o,--output", "DIR", options.results_folder, "Where the merged results go")->required();
    add_coverage_options(command, options, "Write the shards' merged coverage, for lcov");
    add_markdown_options(command, options, [&]() -> Path {
        const std::vector<std::string> out = command.typed("--output"), folders = command.typed("DIR");
        return out.empty() || is_needed_for_merge(out.back(), {folders.begin(), folders.end()}) ? "" : out.back();
    });
    add_overwrite_option(command, overwrite);
    command.run = [&] { return run_merge(shards, options, overwrite); };
}

void declare_compare(Command& command) {
    command.examples("  tintype compare before.png after.png --diff difference.png\n"
                     "  tintype compare old.glb new.glb --diff sheet.png --markdown pr.md\n"
                     "  tintype compare old/ new/ --out results/\n"
                     "  tintype compare golden/ renders/ --json");
    auto& batch = command.keep<BatchOptions>();
    auto& options = command.keep(TestOptions{.results_folder = {}});
    auto& request = command.keep<CompareRequest>();
    bool& is_quiet = command.keep(false);
    auto& ignored = command.keep<std::vector<std::string>>();
    command.option("EXPECTED", "", request.expected, "An image, a model or a folder")->required();
    command.option("ACTUAL", "", request.actual, "An image, a model or a folder")->required();
    command.option("--diff", "PATH", request.difference,
                   "Write a picture of the difference; for folders, into this folder");
    command.option("--tolerance", "T", options.tolerance, "1 is the default rule, 0 exact, 2 twice as lenient")
        ->check(number_between(0, 1000));
    command.repeatable("--ignore", "X,Y,W,H", ignored, "Leave this rectangle out");
    command.option("--out", "DIR", options.results_folder, "Write the report and the results, as `test` does");
    add_markdown_options(command, options, [&]() -> Path {
        const std::vector<std::string> out = command.typed("--out");
        return out.empty() ? "" : out.back();
    });
    command.app.get_option("--link")->needs("--out");
    add_model_options(command, command.keep<SceneArguments>(), batch.scene);
    add_device_option(command, batch.renderer.device);
    add_overwrite_option(command, batch.overwrite);
    command.flag("--json", batch.console.json, "Print one line of JSON for each pair");
    command.flag("-q,--quiet", is_quiet, "Print only what went wrong");
    command.run = [&] {
        std::ranges::transform(ignored, std::back_inserter(request.ignore), parse_rectangle);
        if (is_quiet) batch.console.verbosity = Verbosity::quiet;
        return run_compare(request, batch, options);
    };
}

}  // namespace tintype
