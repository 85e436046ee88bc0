#include "base/limits.hpp"
#include "base/text.hpp"
#include "batch/commands/check_command.hpp"
#include "batch/workers/signals.hpp"
#include "cli/command.hpp"

#include <fmt/core.h>

namespace tintype {

CLI::Validator number_between(double low, double high) {
    const auto check = [=](const std::string& text) {
        double value = 0;
        const bool is_valid = CLI::detail::lexical_cast(text, value) && value >= low && value <= high;
        return is_valid ? "" : fmt::format("expected a number from {} to {}, not {}", low, high, in_quotes(text));
    };
    return {check, ""};
}

void add_device_option(Command& command, std::string& device) {
    // CLI11's envname() is not used, because the subcommands that were not chosen would apply the variable over the
    // chosen one's --device.
    if (const char* preset = std::getenv("TINTYPE_DEVICE"); preset != nullptr && *preset != '\0') device = preset;
    command.option("--device", "DEVICE", device,
                   "auto, cpu, gpu, or an index or name from `tintype info`; by default $TINTYPE_DEVICE");
}

void add_overwrite_option(Command& command, bool& overwrite) {
    command.flag("--overwrite", overwrite, "Also replace files that tintype did not write, but never an input");
}

void add_aov_option(Command& command, SceneOptions& options) {
    auto& lists = command.keep<std::vector<std::string>>();
    command.repeatable("--aov", "LIST", lists, "Data images too: some of depth,normal,id,part,instance,albedo");
    command.steps.emplace_back([&] { options.aovs = parse_aov_kinds(lists); });
}

void add_model_options(Command& command, SceneArguments& scene, SceneOptions& options) {
    command.option("--up", "AXIS", scene.up, "The axis of a bare model that points up; by default z for STL, else y")
        ->check(CLI::IsMember({"x", "y", "z"}).description(""));
    command.repeatable("--asset-root", "DIR", options.asset_roots, "Let models read files beneath this folder too");
    command.steps.emplace_back([&] {
        options.changes = parse_changes(scene);
        for (const Path& root : options.asset_roots)
            if (!folder_exists(root)) throw bad_file(root, "--asset-root takes a folder that exists");
    });
}

void add_scene_options(Command& command, SceneOptions& options) {
    auto& scene = command.keep<SceneArguments>();
    auto& views = command.keep<std::vector<std::string>>();
    command.option("--size", "WxH", scene.size, "The image's size in pixels");
    command.option("--samples", "N", scene.samples, "Samples in each pixel");
    command.flag("--trace", scene.trace, "Trace the light with rays: exact shadows, bounces and reflections");
    command.option("--time", "SECONDS", scene.time, "The scene's time");
    command.option("--frames", "FIRST:LAST", scene.frames, "Draw these frames, the last included");
    command.option("--fps", "N", scene.fps, "Frames in a second; by default 60");
    command.option("--turntable", "N", scene.turntable, "Draw N frames in which the camera goes once round")
        ->check(number_between(1, 100000));
    command.repeatable("--views", "LIST", views, "Some of front,back,left,right,top,bottom,corner, all at one scale");
    command.option("--margin", "SHARE", scene.margin, "Free space at the edges when framing; by default 0.06");
    command.flag("--ground", scene.ground, "Put a soft shadow beneath the objects");
    add_model_options(command, scene, options);
    command.option("--background", "COLOR", scene.background,
                   "'#rrggbb', linear r,g,b up to 1, transparent or environment");
    command.option("--environment", "FILE", scene.environment, "Light the scene with this equirectangular image");
    command.repeatable("--effect", "TYPE", scene.effects, "Append an effect");
    command.repeatable("--set", "POINTER=VALUE", scene.sets, "Change any value of the scene; null removes it");
    command.repeatable("--uniform", "NAME=VALUE", scene.uniforms, "Set a uniform, or a parameter of a shader's host");
    command.repeatable("--input", "FILE", options.images, "The next image for a bare shader; by default a test card");
    command.option("--scene", "FILE", options.template_scene, "A template for the scene around a bare model or shader");
    command.steps.emplace_back([&] {
        options.sequence = parse_sequence(scene);
        options.views = parse_views(views);
        for (const char* name :
             {"--size", "--samples", "--time", "--frames", "--fps", "--up", "--turntable", "--views", "--margin",
              "--background", "--environment", "--effect", "--set", "--uniform", "--input", "--scene", "--asset-root"})
            if (command.app.get_option_no_throw(name) != nullptr)
                for (const std::string& value : command.typed(name)) options.arguments.push_back(name + ('=' + value));
        for (const char* flag : {"--trace", "--ground"})
            if (command.app.count(flag) > 0) options.arguments.emplace_back(flag);
    });
}

BatchOptions& add_batch_options(Command& command, const std::function<Status(const BatchOptions&)>& run) {
    auto& batch = command.keep<BatchOptions>();
    std::string &root = command.keep<std::string>(), &shard = command.keep<std::string>("1/1");
    bool &prints_scenes = command.keep(false), &is_quiet = command.keep(false), &is_verbose = command.keep(false);
    command.option("INPUT", "", batch.selection.inputs,
                   "Scenes, models, shaders, folders, or - for a scene on standard input");
    add_scene_options(command, batch.scene);
    command.flag("--print-scene", prints_scenes, "Print each job's scene, and draw nothing");
    command.repeatable("--match", "GLOB", batch.selection.match,
                       "Which files of a folder to take; by default *.json and *.jsonc");
    command.repeatable("--only", "GLOB", batch.selection.only, "Run only the jobs with such a name");
    command.option("--root", "DIR", root, "The folder that jobs' names start from");
    command.option("--shard", "I/N", shard, "Run the I-th of N shares of the jobs, from 1");
    command.option("-j,--jobs", "N", batch.workers, "Jobs at once; by default what cores and memory allow")
        ->check(number_between(1, max_workers));
    command.option("--timeout", "SECONDS", batch.timeout, "End a job that takes longer")
        ->check(number_between(0.001, 1e9));
    add_device_option(command, batch.renderer.device);
    command.flag("--json", batch.console.json, "Print one line of JSON for each job");
    command.flag("--profile", batch.profile, "Print where each job's time went");
    command.flag("-q,--quiet", is_quiet, "Print only what went wrong");
    command.flag("-v,--verbose", is_verbose, "Print each job's time and files")->excludes("-q");
    command.steps.emplace_back([&] {
        if (!root.empty()) batch.selection.roots = {root};
        batch.selection.shard = parse_shard(shard);
        batch.console.verbosity = is_quiet ? Verbosity::quiet : is_verbose ? Verbosity::verbose : Verbosity::normal;
        for (const std::string& device : command.typed("--device"))
            batch.scene.arguments.push_back("--device=" + device);
        if (std::ranges::count(batch.selection.inputs, "-") > 0)
            batch.scene.standard_input = read_standard_input(limits::scene_bytes);
    });
    command.run = [&, run] {
        return prints_scenes ? print_scenes(plan_jobs(batch.selection, batch.scene), batch.selection.shard)
                             : run(batch);
    };
    return batch;
}

}  // namespace tintype
