// Only this file includes CLI11, which is slow to compile.
#include "cli/command_line.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "batch/commands/bake_command.hpp"
#include "batch/commands/check_command.hpp"
#include "batch/commands/debug_command.hpp"
#include "batch/commands/info_command.hpp"
#include "batch/commands/model_info_command.hpp"
#include "batch/commands/render_command.hpp"
#include "batch/workers/signals.hpp"
#include "cli/init.hpp"
#include "cli/option_values.hpp"
#include "regress/commands/accept.hpp"
#include "regress/commands/compare_command.hpp"
#include "regress/commands/merge.hpp"
#include "regress/commands/test_command.hpp"
#include "regress/reports/markdown.hpp"
#include "regress/reports/results_folder.hpp"
#include "scene/format/schema.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace tintype {
namespace {

// CLI11 parses an argument such as [x] as a list, and gives {} and ++ special meanings. Appending a NUL, which no real
// argument has, hides them from it. Each option then removes the NUL with unescape_argument().
std::string escape_argument(const std::string& argument) {
    const bool is_special =
        (argument.starts_with('[') && argument.ends_with(']')) || argument == "{}" || argument == "++";
    return is_special ? argument + '\0' : argument;
}

std::string unescape_argument(const std::string& argument) {
    return argument.substr(0, argument.find('\0'));
}

CLI::Validator number_between(double low, double high) {
    const auto check = [=](const std::string& text) {
        double value = 0;
        const bool is_valid = CLI::detail::lexical_cast(text, value) && value >= low && value <= high;
        return is_valid ? "" : fmt::format("expected a number from {} to {}, not {}", low, high, in_quotes(text));
    };
    return {check, ""};
}

template <class Value>
CLI::Option* add_option(CLI::App& command, const char* name, const char* value_name, Value& value, const char* help) {
    return command.add_option(name, value, help)->type_name(value_name);
}

// Each use takes one value, so an input may follow it.
template <class Value>
CLI::Option* add_repeatable(CLI::App& command, const char* name, const char* value_name, std::vector<Value>& values,
                            const char* help) {
    return add_option(command, name, value_name, values, help)->allow_extra_args(false);
}

void add_device_option(CLI::App& command, std::string& device) {
    // CLI11's envname() is not used, because the subcommands that were not chosen would apply the variable over the
    // chosen one's --device.
    if (const char* preset = std::getenv("TINTYPE_DEVICE"); preset != nullptr && *preset != '\0') device = preset;
    add_option(command, "--device", "DEVICE", device,
               "auto, cpu, gpu, or an index or name from `tintype info`; by default $TINTYPE_DEVICE");
}

void add_overwrite_option(CLI::App& command, bool& overwrite) {
    command.add_flag("--overwrite", overwrite, "Also replace files that tintype did not write, but never an input");
}

// The options of a parsed command that change its scenes, as arguments again.
std::vector<std::string> scene_arguments(const CLI::App& command) {
    std::vector<std::string> arguments;
    for (const char* name :
         {"--size", "--time", "--frames", "--fps", "--up", "--turntable", "--views", "--margin", "--background",
          "--environment", "--effect", "--set", "--uniform", "--input", "--scene", "--asset-root", "--device"})
        for (const std::string& value : command.get_option(name)->results())
            arguments.push_back(name + ('=' + unescape_argument(value)));
    for (const char* flag : {"--trace", "--ground"})
        if (command.count(flag) > 0) arguments.emplace_back(flag);
    return arguments;
}

// The options that render, test, debug, check and bake share.
class BatchArguments {
public:
    void add_to(CLI::App& command) {
        add_option(command, "INPUT", "", inputs_,
                   "Scenes, models, shaders, folders, or - for a scene on standard input");
        add_option(command, "--size", "WxH", scene_.size, "The image's size in pixels");
        add_option(command, "--samples", "N", scene_.samples, "Samples in each pixel");
        command.add_flag("--trace", scene_.trace, "Trace the light with rays: exact shadows, bounces and reflections");
        add_option(command, "--time", "SECONDS", scene_.time, "The scene's time");
        add_option(command, "--frames", "FIRST:LAST", scene_.frames, "Draw these frames, the last included");
        add_option(command, "--fps", "N", scene_.fps, "Frames in a second; by default 60");
        add_option(command, "--turntable", "N", scene_.turntable, "Draw N frames in which the camera goes once round")
            ->check(number_between(1, 100000));
        add_repeatable(command, "--views", "LIST", views_,
                       "Some of front,back,left,right,top,bottom,corner, all at one scale");
        add_option(command, "--margin", "SHARE", scene_.margin,
                   "Free space at the edges when framing; by default 0.06");
        command.add_flag("--ground", scene_.ground, "Put a soft shadow beneath the objects");
        add_model_options(command);
        add_option(command, "--background", "COLOR", scene_.background,
                   "'#rrggbb', linear r,g,b up to 1, transparent or environment");
        add_option(command, "--environment", "FILE", scene_.environment,
                   "Light the scene with this equirectangular image");
        add_repeatable(command, "--effect", "TYPE", scene_.effects, "Append an effect");
        add_repeatable(command, "--set", "POINTER=VALUE", scene_.sets,
                       "Change any value of the scene; null removes it");
        add_repeatable(command, "--uniform", "NAME=VALUE", scene_.uniforms,
                       "Set a uniform, or a parameter of a shader's host");
        add_repeatable(command, "--input", "FILE", images_, "The next image for a bare shader; by default a test card");
        add_option(command, "--scene", "FILE", template_, "A template for the scene around a bare model or shader");
        command.add_flag("--print-scene", print_scene_, "Print each job's scene, and draw nothing");
        add_repeatable(command, "--match", "GLOB", options_.selection.match,
                       "Which files of a folder to take; by default *.json and *.jsonc");
        add_repeatable(command, "--only", "GLOB", options_.selection.only, "Run only the jobs with such a name");
        add_option(command, "--root", "DIR", root_, "The folder that jobs' names start from");
        add_option(command, "--shard", "I/N", shard_, "Run the I-th of N shares of the jobs, from 1");
        add_option(command, "-j,--jobs", "N", options_.workers, "Jobs at once; by default what cores and memory allow")
            ->check(number_between(1, max_workers));
        add_option(command, "--timeout", "SECONDS", options_.timeout, "End a job that takes longer")
            ->check(number_between(0.001, 1e9));
        add_device_option(command);
        command.add_flag("--json", options_.console.json, "Print one line of JSON for each job");
        command.add_flag("--profile", options_.profile, "Print where each job's time went");
        command.add_flag("-q,--quiet", quiet_, "Print only what went wrong");
        command.add_flag("-v,--verbose", verbose_, "Print each job's time and files")->excludes("-q");
    }

    void add_model_options(CLI::App& command) {
        add_option(command, "--up", "AXIS", scene_.up,
                   "The axis of a bare model that points up; by default z for STL, else y")
            ->check(CLI::IsMember({"x", "y", "z"}).description(""));
        add_repeatable(command, "--asset-root", "DIR", asset_roots_, "Let models read files beneath this folder too");
    }

    void add_device_option(CLI::App& command) { tintype::add_device_option(command, options_.renderer.device); }
    void add_overwrite_option(CLI::App& command) { tintype::add_overwrite_option(command, options_.overwrite); }

    bool prints_scenes() const { return print_scene_; }
    bool reads_standard_input() const { return std::ranges::count(inputs_, "-") > 0; }

    BatchOptions options() const {
        BatchOptions options = options_;
        options.selection.inputs.assign(inputs_.begin(), inputs_.end());
        if (!root_.empty()) options.selection.roots = {root_};
        options.selection.shard = parse_shard(shard_);
        options.console.verbosity = quiet_ ? Verbosity::quiet : verbose_ ? Verbosity::verbose : Verbosity::normal;
        options.scene.changes = parse_changes(scene_);
        options.scene.sequence = parse_sequence(scene_);
        options.scene.views = parse_views(views_);
        options.scene.template_scene = template_;
        options.scene.images.assign(images_.begin(), images_.end());
        for (const std::string& root : asset_roots_) {
            if (!folder_exists(root)) throw bad_file(root, "--asset-root takes a folder that exists");
            options.scene.asset_roots.emplace_back(root);
        }
        if (reads_standard_input()) options.scene.standard_input = read_standard_input(limits::scene_bytes);
        return options;
    }

private:
    BatchOptions options_;
    SceneArguments scene_;
    std::vector<std::string> inputs_;
    std::vector<std::string> asset_roots_;
    std::vector<std::string> images_;
    std::vector<std::string> views_;
    std::string template_;
    std::string root_;
    std::string shard_ = "1/1";
    bool print_scene_ = false;
    bool quiet_ = false;
    bool verbose_ = false;
};

// Each add_ function declares one command: its options, and what runs it.
class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "tintype " TINTYPE_VERSION);
        app_.get_formatter()->column_width(32);
        app_.footer("Exit status: 0 done; 1 images differ or a golden is missing; 2 bad input; 3 the machine failed.\n"
                    "`tintype COMMAND --help` shows a command's options and examples.");
        app_.require_subcommand(0, 1);
        add_render();
        add_test();
        add_debug();
        add_accept();
        add_report();
        add_compare();
        add_check();
        add_bake();
        add_init();
        add_info();
        add_schema();
        for (CLI::App* command : app_.get_subcommands({}))
            for (CLI::Option* option : command->get_options())
                if (option->get_items_expected_max() > 0) option->transform(unescape_argument);
    }

    Status run(int argc, const char* const* argv) {
        try {
            return parse_and_run(argc, argv);
        } catch (const Failure& failure) {
            write_failure_reports(failure);
            throw;
        }
    }

private:
    Status parse_and_run(int argc, const char* const* argv) {
        try {
            std::vector<std::string> reversed_arguments(std::make_reverse_iterator(argv + argc),
                                                        std::make_reverse_iterator(argv + 1));
            if (argc > 1 && reversed_arguments.back() == "help") {
                reversed_arguments.pop_back();
                reversed_arguments.insert(reversed_arguments.begin(), "--help");
            }
            std::ranges::transform(reversed_arguments, reversed_arguments.begin(), escape_argument);
            app_.parse(reversed_arguments);
        } catch (const CLI::Success& request) {
            return Status(app_.exit(request));
        } catch (const CLI::ParseError& error) {
            throw usage_failure(error);
        }
        if (app_.get_subcommands().empty())
            throw bad_usage("no command", "try `tintype render scene.json`, or `tintype --help`");
        return actions_.at(app_.get_subcommands()[0])();
    }

    // A CI server must not find the last run's reports after this one has failed to start. The folder is taken from the
    // raw arguments, because parsing may have stopped before it was stored.
    void write_failure_reports(const Failure& failure) const {
        for (const char* name : {"test", "report", "compare"})
            for (const std::string& file : app_.get_subcommand(name)->get_option("--markdown")->results())
                withdraw_summary(unescape_argument(file), failure.what());
        for (const auto& [name, option] : {std::pair{"test", "--out"}, {"report", "--output"}}) {
            const CLI::App& command = *app_.get_subcommand(name);
            if (!command.parsed() || batch_.prints_scenes()) continue;
            const std::vector<std::string>& given = command.get_option(option)->results();
            if (!shard_folders_.empty() && is_needed_for_merge(merged_folder_, shard_folders_)) continue;
            if (!given.empty())
                replace_reports(unescape_argument(given.back()), failure);
            else if (command.get_name() == "test")
                replace_reports(TestOptions().results_folder, failure);
        }
    }

    CLI::App& add_command(const char* name, const char* help, const char* examples, std::function<Status()> action) {
        CLI::App* command = app_.add_subcommand(name, help)->footer(std::string("Examples:\n") + examples);
        actions_[command] = std::move(action);
        return *command;
    }

    Failure usage_failure(const CLI::ParseError& error) const {
        const CLI::App& command = app_.get_subcommands().empty() ? app_ : *app_.get_subcommands()[0];
        std::vector<std::string> extras = command.remaining();
        std::ranges::transform(extras, extras.begin(), unescape_argument);
        if (extras.empty())
            return bad_usage(error.what(),
                             fmt::format("see `tintype {} --help`", &command == &app_ ? "" : command.get_name()));
        std::vector<std::string> known;
        if (extras[0].starts_with('-'))
            for (const CLI::Option* option : command.get_options())
                for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
        else
            for (const CLI::App* subcommand : command.get_subcommands({})) known.push_back(subcommand->get_name());
        const char* kind = extras[0].starts_with('-') ? "unknown option "
                           : &command == &app_        ? "unknown command "
                                                      : "unexpected argument ";
        if (&command == &app_ && is_input_file(extras[0]))
            return bad_usage("no command", "try `tintype render " + shell_word(extras[0]) + '`');
        if (extras[0] == "-o" && command.get_name() == "test") known = {"--golden", "--out"};
        return bad_usage(kind + in_quotes(extras[0]), suggest(split(extras[0], '=')[0], known));
    }

    void add_coverage_of_option(CLI::App& command) {
        add_repeatable(command, "--coverage-of", "GLOB", test_.coverage_globs,
                       "Count these GLSL files too, even if no test includes them")
            ->needs("--coverage");
    }

    void add_aov_option(CLI::App& command) {
        add_repeatable(command, "--aov", "LIST", aov_lists_,
                       "Data images too: some of depth,normal,id,part,instance,albedo");
    }

    void add_markdown_option(CLI::App& command) {
        add_option(command, "--markdown", "FILE", test_.markdown_file, "Write a short summary, for a pull request");
    }

    void add_render() {
        CLI::App& command =
            add_command("render", "Draw images",
                        "  tintype render scene.json -o scene.png\n"
                        "  tintype render chair.glb --size 512x512 --background transparent\n"
                        "  tintype render chair.glb --ground --views front,corner --background '#ffffff' -o shots/\n"
                        "  tintype render chair.glb --turntable 36 -o chair.webp\n"
                        "  tintype render uploads/ --match '*.glb' -o thumbnails/ --resume",
                        [this] { return render(); });
        add_option(command, "-o,--output", "PATH", render_.output,
                   "A file, a folder, a pattern with {name} and {frame}, or - for standard output")
            ->check([](const std::string& path) { return path.empty() ? "the path is empty" : ""; });
        batch_.add_to(command);
        batch_.add_overwrite_option(command);
        add_aov_option(command);
        command.get_option("INPUT")->required();
        command.add_flag("--resume", render_.resume,
                         "Skip jobs whose output is whole and whose inputs have not changed");
        add_option(command, "--depfile", "FILE", render_.depfile, "Write the files that were read, for Make or Ninja");
        command
            .add_option_function<std::string>(
                "--depfile-for",
                [&](const std::string& tool) {
                    render_.depfile_reader = tool == "make" ? BuildTool::make : BuildTool::ninja;
                },
                "make, to list every output, or ninja, for names with = % or [")
            ->type_name("TOOL")
            ->check(CLI::IsMember({"make", "ninja"}).description(""))
            ->needs("--depfile");
        add_option(command, "--dump", "DIR", render_.dump, "Write every target and buffer after every pass")
            ->excludes("--resume");
        add_option(command, "--sheet", "FILE", render_.sheet, "Write one labelled picture of all the images too");
        command.add_flag("--watch", render_.watch, "Draw again whenever an input changes");
    }

    Status render() {
        BatchOptions options = batch_.options();
        if (const Path& last = options.selection.inputs.back(); render_.output.empty() &&
                                                                options.selection.inputs.size() == 2 &&
                                                                color_image_kind(last) && !folder_exists(last))
            throw bad_usage("an image is no input", "to write it, give -o " + shell_word(last.string()));
        options.scene.may_lack_materials = true;
        options.scene.wants_linear_light = color_image_kind(render_.output) == OutputTarget::Kind::exr;
        render_.aovs = parse_aov_kinds(aov_lists_);
        if (render_.output == "-" && (options.console.json || render_.resume || render_.watch ||
                                      !render_.depfile.empty() || !render_.aovs.empty()))
            throw bad_usage("-o - cannot go with --aov, --json, --resume, --watch or --depfile", "write to a file");
        if (render_.watch && batch_.reads_standard_input()) throw bad_usage("--watch cannot watch standard input");
        return batch_.prints_scenes() ? run_print_scenes(options) : run_render(options, render_);
    }

    void add_test() {
        CLI::App& command =
            add_command("test", "Draw images, and compare them with goldens",
                        "  tintype test                  the scenes in scenes/, against golden/\n"
                        "  tintype test -u               write the goldens that are missing or differ\n"
                        "  tintype test --shard 2/8 --out results/2",
                        [this] {
                            test_.aovs = parse_aov_kinds(aov_lists_);
                            test_.scene_arguments = scene_arguments(*app_.get_subcommand("test"));
                            const BatchOptions batch = with_test_defaults(batch_.options(), test_);
                            return batch_.prints_scenes() ? run_print_scenes(batch) : run_tests(batch, test_);
                        });
        batch_.add_to(command);
        batch_.add_overwrite_option(command);
        add_aov_option(command);
        add_option(command, "--golden", "DIR", test_.golden_folder, "The goldens; by default golden");
        add_option(command, "--out", "DIR", test_.results_folder, "Where results go; by default test-results");
        command.add_flag("-u,--update", test_.update, "Write the goldens that are missing or differ");
        command.add_flag("--refresh", test_.refresh,
                         "Rewrite the goldens that pass, so that this machine gets the strict rule");
        command.add_flag("--prune", test_.prune, "After a complete run, delete goldens that no scene makes");
        add_option(command, "--coverage", "FILE", test_.coverage_file,
                   "Write the lines and branches of your GLSL that ran, for lcov");
        add_coverage_of_option(command);
        command.add_flag("--changed", test_.only_changed, "Draw only what has changed since it last passed")
            ->excludes("--refresh", "--coverage");
        add_markdown_option(command);
        add_option(command, "--tolerance", "T", test_.tolerance,
                   "In place of each scene's: 1 is the tolerant rule, 0 exact")
            ->check(number_between(0, 1000));
    }

    void add_debug() {
        CLI::App& command = add_command("debug", "Look inside the shaders of a scene",
                                        "  tintype debug s.json --pixel 149,18 --print light.frag:88:H\n"
                                        "  tintype debug s.json --pixel 149,18          every assignment and branch\n"
                                        "  tintype debug s.json --show light.frag:88:H -o H.png\n"
                                        "  tintype debug s.json --nan",
                                        [this] {
                                            return batch_.prints_scenes()
                                                       ? run_print_scenes(batch_.options())
                                                       : run_debug(batch_.options(), parse_debug_options(debug_));
                                        });
        add_option(command, "--pixel", "X,Y", debug_.pixel, "The fragments at this pixel, from the top left");
        add_option(command, "--vertex", "N", debug_.vertex, "This vertex")->excludes("--pixel");
        add_option(command, "--invocation", "X,Y,Z", debug_.invocation,
                   "This invocation of a compute, geometry or tessellation shader")
            ->excludes("--pixel", "--vertex");
        add_option(command, "--pass", "NAME", debug_.pass, "Only this pass");
        add_option(command, "--face", "N", debug_.part[0],
                   "This face of a cube: +x, -x, +y, -y, +z, -z are 0 to 5; by default 0");
        add_option(command, "--layer", "N", debug_.part[1], "This layer of an array or a volume; by default 0");
        add_option(command, "--level", "N", debug_.part[2], "This mip level; by default 0");
        add_repeatable(command, "--print", "FILE:LINE:EXPR", debug_.printed,
                       "Print only this expression, after that line");
        add_option(command, "--show", "FILE:LINE:EXPR", debug_.shown, "Draw this expression as an image")
            ->excludes("--print", "--pixel", "--vertex", "--invocation");
        command
            .add_flag("--nan", debug_.finds_non_finite,
                      "List the statements that make a NaN or an infinity, and mark those that reach the image")
            ->excludes("--print", "--show");
        add_option(command, "-o,--output", "FILE", debug_.output,
                   "The .png or .exr for --show; otherwise the scene's picture");
        batch_.add_to(command);
        command.get_option("INPUT")->required();
        command.get_option("--json")->description("Print one line of JSON for each value");
        for (const char* name : {"--samples", "--shard", "--jobs"}) command.remove_option(command.get_option(name));
    }

    void add_accept() {
        CLI::App& command = add_command("accept", "Make a test run's saved images the goldens",
                                        "  tintype accept harbour harbour@night\n"
                                        "  tintype accept --all --from downloads/test-results",
                                        [this] {
                                            if (accept_all_ != accept_.names.empty())
                                                throw bad_usage("name the tests to accept, or else give --all");
                                            return run_accept(accept_);
                                        });
        add_option(command, "NAME", "", accept_.names, "The tests");
        command.add_flag("--all", accept_all_, "Every test that failed or had no golden");
        add_option(command, "--golden", "DIR", accept_.golden_folder, "The goldens; by default golden");
        add_option(command, "--from", "DIR", accept_.results_folder, "The run's results; by default test-results");
        add_option(command, "--run", "ID", accept_.run_id, "Refuse the results of any other run; the report gives it");
    }

    void add_report() {
        CLI::App& command =
            add_command("report", "Merge the results of shards", "  tintype report results/* -o test-results", [this] {
                return run_merge(shard_folders_, merged_folder_, merge_overwrites_, test_.coverage_file,
                                 test_.coverage_globs, test_.markdown_file);
            });
        add_option(command, "DIR", "", shard_folders_, "The shards' results folders")->required();
        add_option(command, "-o,--output", "DIR", merged_folder_, "Where the merged results go")->required();
        add_option(command, "--coverage", "FILE", test_.coverage_file, "Write the shards' merged coverage, for lcov");
        add_coverage_of_option(command);
        add_markdown_option(command);
        add_overwrite_option(command, merge_overwrites_);
    }

    void add_compare() {
        CLI::App& command = add_command("compare", "Compare two images, two models, or two folders of them",
                                        "  tintype compare before.png after.png --diff difference.png\n"
                                        "  tintype compare old.glb new.glb --diff sheet.png --markdown pr.md\n"
                                        "  tintype compare golden/ renders/ --json",
                                        [this] {
                                            std::ranges::transform(
                                                ignored_, std::back_inserter(compare_.options.ignore), parse_rectangle);
                                            compare_.models = batch_.options();
                                            compare_.markdown = test_.markdown_file;
                                            return run_compare(compare_);
                                        });
        add_option(command, "EXPECTED", "", compare_.expected, "An image, a model or a folder")->required();
        add_option(command, "ACTUAL", "", compare_.actual, "An image, a model or a folder")->required();
        add_option(command, "--diff", "PATH", compare_.difference,
                   "Write a picture of the difference; for folders, into this folder");
        add_option(command, "--tolerance", "T", compare_.options.tolerance,
                   "1 is the default rule, 0 exact, 2 twice as lenient")
            ->check(number_between(0, 1000));
        add_repeatable(command, "--ignore", "X,Y,W,H", ignored_, "Leave this rectangle out");
        add_markdown_option(command);
        batch_.add_model_options(command);
        batch_.add_device_option(command);
        add_overwrite_option(command, compare_.overwrite);
        command.add_flag("--json", compare_.json, "Print one line of JSON for each pair");
    }

    void add_check() {
        CLI::App& command = add_command(
            "check", "Validate scenes and their files, and draw nothing", "  tintype check scenes/", [this] {
                return batch_.prints_scenes() ? run_print_scenes(batch_.options()) : run_check(batch_.options());
            });
        batch_.add_to(command);
        command.get_option("INPUT")->required();
    }

    void add_bake() {
        CLI::App& command = add_command("bake", "Turn a scene's lights into lightmaps",
                                        "  tintype bake room.json -o baked/ && tintype render baked/room.json", [this] {
                                            return batch_.prints_scenes() ? run_print_scenes(batch_.options())
                                                                          : run_bake(batch_.options(), bake_);
                                        });
        add_option(command, "-o,--output", "DIR", bake_.folder,
                   "Where the new scene and its lightmaps go; by default baked");
        add_option(command, "--resolution", "N", bake_.resolution, "The side of the largest object's lightmap")
            ->check(number_between(16, 4096));
        add_option(command, "--light-samples", "N", bake_.samples,
                   "Paths for each texel; by default as many as its noise calls for")
            ->check(number_between(1, 4096));
        batch_.add_to(command);
        batch_.add_overwrite_option(command);
        command.get_option("INPUT")->required();
    }

    void add_init() {
        CLI::App& command = add_command("init", "Start a folder with a scene and a CI job", "  tintype init my-images",
                                        [this] { return run_init(project_folder_); });
        add_option(command, "DIR", "", project_folder_, "By default the working folder");
    }

    void add_info() {
        CLI::App& command = add_command("info", "Show what models hold, or else the devices and the driver",
                                        "  tintype info chair.glb\n"
                                        "  tintype info products/ --json\n"
                                        "  tintype info --device gpu",
                                        [this] {
                                            if (info_models_.empty()) return run_info(info_device_, info_json_);
                                            BatchOptions options = batch_.options();
                                            options.selection.inputs = info_models_;
                                            options.console.json = info_json_;
                                            options.scene.may_lack_materials = true;
                                            return run_model_info(std::move(options));
                                        });
        add_option(command, "MODEL", "", info_models_, "Models, or folders of them");
        batch_.add_model_options(command);
        for (const char* name : {"--up", "--asset-root"}) command.get_option(name)->needs("MODEL");
        add_device_option(command, info_device_);
        command.get_option("--device")->excludes("MODEL");
        command.add_flag("--json", info_json_, "Print it as JSON, with a line for each model");
    }

    void add_schema() {
        CLI::App& command = add_command(
            "schema", "Print the scene format's JSON Schema", "  tintype schema > scene.schema.json", [this] {
                write_standard_output(schema_markdown_ ? scene_reference() : to_pretty_json(scene_schema()));
                return Status::done;
            });
        command.add_flag("--markdown", schema_markdown_, "Print the reference page instead");
    }

    CLI::App app_{"tintype draws 3D scenes to images with no GPU or display, and tests them against goldens.",
                  "tintype"};
    std::map<const CLI::App*, std::function<Status()>> actions_;

    BatchArguments batch_;
    RenderOptions render_;
    TestOptions test_;
    BakeOptions bake_;
    DebugArguments debug_;
    std::vector<std::string> aov_lists_;
    Path project_folder_ = ".";
    AcceptRequest accept_;
    bool accept_all_ = false;
    std::vector<Path> shard_folders_;
    Path merged_folder_;
    bool merge_overwrites_ = false;
    CompareRequest compare_;
    std::vector<std::string> ignored_;
    std::vector<Path> info_models_;
    std::string info_device_ = "auto";
    bool info_json_ = false;
    bool schema_markdown_ = false;
};

}  // namespace

Status run_command_line(int argc, const char* const* argv) {
    return CommandLine().run(argc, argv);
}

}  // namespace tintype
