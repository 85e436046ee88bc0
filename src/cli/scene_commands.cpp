// The commands that draw or inspect scenes and models.
#include "base/text.hpp"
#include "batch/commands/bake_command.hpp"
#include "batch/commands/check_command.hpp"
#include "batch/commands/info_command.hpp"
#include "batch/commands/render_command.hpp"
#include "cli/command.hpp"
#include "scene/format/schema.hpp"

namespace tintype {

void declare_render(Command& command) {
    command.examples("  tintype render scene.json -o scene.png\n"
                     "  tintype render chair.glb --size 512x512 --background transparent\n"
                     "  tintype render chair.glb --ground --views front,corner --background '#ffffff' -o shots/\n"
                     "  tintype render chair.glb --turntable 36 -o chair.webp\n"
                     "  tintype render uploads/ --match '*.glb' -o thumbnails/ --resume");
    auto& options = command.keep<RenderOptions>();
    auto& tool = command.keep<std::string>();
    command
        .option("-o,--output", "PATH", options.output,
                "A file, a folder, a pattern with {name} and {frame}, or - for standard output")
        ->check([](const std::string& path) { return path.empty() ? "the path is empty" : ""; });
    BatchOptions& batch =
        add_batch_options(command, [&](const BatchOptions& jobs) { return run_render(jobs, options); });
    add_overwrite_option(command, batch.overwrite);
    add_aov_option(command, batch.scene);
    command.app.get_option("INPUT")->required();
    command.flag("--resume", options.resume, "Skip jobs whose output is whole and whose inputs have not changed");
    command.option("--depfile", "FILE", options.depfile, "Write the files that were read, for Make or Ninja");
    command.option("--depfile-for", "TOOL", tool, "make, to list every output, or ninja, for names with = % or [")
        ->check(CLI::IsMember({"make", "ninja"}).description(""))
        ->needs("--depfile");
    command.option("--dump", "DIR", options.dump, "Write every target and buffer after every pass")
        ->excludes("--resume");
    command.option("--sheet", "FILE", options.sheet, "Write one labelled picture of all the images too");
    command.flag("--watch", options.watch, "Draw again whenever an input changes");
    command.steps.emplace_back([&] {
        const std::vector<Path>& inputs = batch.selection.inputs;
        if (options.output.empty() && inputs.size() == 2 && color_image_kind(inputs[1]) && !folder_exists(inputs[1]))
            throw bad_usage("an image is no input", "to write it, give -o " + shell_word(inputs[1].string()));
        batch.scene.may_lack_materials = true;
        batch.scene.wants_linear_light = color_image_kind(options.output) == OutputTarget::Kind::exr;
        if (!tool.empty()) options.depfile_reader = tool == "make" ? BuildTool::make : BuildTool::ninja;
        if (options.output == "-" && (batch.console.json || options.resume || options.watch ||
                                      !options.depfile.empty() || !batch.scene.aovs.empty()))
            throw bad_usage("-o - cannot go with --aov, --json, --resume, --watch or --depfile", "write to a file");
        if (options.watch && std::ranges::count(inputs, "-") > 0)
            throw bad_usage("--watch cannot watch standard input");
    });
}

void declare_debug(Command& command) {
    command.examples("  tintype debug s.json --pixel 149,18 --print light.frag:88:H\n"
                     "  tintype debug s.json --pixel 149,18          every assignment and branch\n"
                     "  tintype debug s.json --show light.frag:88:H -o H.png\n"
                     "  tintype debug s.json --pixel 149,18 --against HEAD\n"
                     "  tintype debug s.json --nan");
    auto& arguments = command.keep<DebugArguments>();
    command.option("--pixel", "X,Y", arguments.pixel, "The fragments at this pixel, from the top left");
    command.option("--vertex", "N", arguments.vertex, "This vertex")->excludes("--pixel");
    command
        .option("--invocation", "X,Y,Z", arguments.invocation,
                "This invocation of a compute, geometry or tessellation shader")
        ->excludes("--pixel", "--vertex");
    command.option("--pass", "NAME", arguments.pass, "Only this pass");
    command.option("--face", "N", arguments.part[0],
                   "This face of a cube: +x, -x, +y, -y, +z, -z are 0 to 5; by default 0");
    command.option("--layer", "N", arguments.part[1], "This layer of an array or a volume; by default 0");
    command.option("--level", "N", arguments.part[2], "This mip level; by default 0");
    command.repeatable("--print", "FILE:LINE:EXPR", arguments.printed, "Print only this expression, after that line");
    command.option("--show", "FILE:LINE:EXPR", arguments.shown, "Draw this expression as an image")
        ->excludes("--print", "--pixel", "--vertex", "--invocation");
    command
        .flag("--nan", arguments.finds_non_finite,
              "List the statements that make a NaN or an infinity, and mark those that reach the image")
        ->excludes("--print", "--show");
    command.option("--against", "REV", arguments.against, "Print the first value that differs from this git revision")
        ->excludes("--nan", "--show");
    command.option("-o,--output", "FILE", arguments.output,
                   "The .png or .exr for --show; otherwise the scene's picture");
    add_batch_options(command,
                      [&](const BatchOptions& jobs) { return run_debug(jobs, parse_debug_options(arguments)); });
    command.app.get_option("INPUT")->required();
    command.app.get_option("--json")->description("Print one line of JSON for each value");
    for (const char* name : {"--samples", "--shard", "--jobs"}) command.app.remove_option(command.app.get_option(name));
}

void declare_check(Command& command) {
    command.examples("  tintype check scenes/");
    add_batch_options(command, run_check);
    command.app.get_option("INPUT")->required();
}

void declare_bake(Command& command) {
    command.examples("  tintype bake room.json -o baked/ && tintype render baked/room.json");
    auto& options = command.keep<BakeOptions>();
    command.option("-o,--output", "DIR", options.folder, "Where the new scene and its lightmaps go; by default baked");
    command.option("--resolution", "N", options.resolution, "The side of the largest object's lightmap")
        ->check(number_between(16, 4096));
    command
        .option("--light-samples", "N", options.samples,
                "Paths for each texel; by default as many as its noise calls for")
        ->check(number_between(1, 4096));
    BatchOptions& batch = add_batch_options(command, [&](const BatchOptions& jobs) { return run_bake(jobs, options); });
    add_overwrite_option(command, batch.overwrite);
    command.app.get_option("INPUT")->required();
}

void declare_info(Command& command) {
    command.examples("  tintype info chair.glb\n"
                     "  tintype info products/ --json\n"
                     "  tintype info --device gpu");
    auto& batch = command.keep(BatchOptions{.scene = {.may_lack_materials = true}});
    command.option("MODEL", "", batch.selection.inputs, "Models, or folders of them");
    add_model_options(command, command.keep<SceneArguments>(), batch.scene);
    for (const char* name : {"--up", "--asset-root"}) command.app.get_option(name)->needs("MODEL");
    add_device_option(command, batch.renderer.device);
    command.app.get_option("--device")->excludes("MODEL");
    command.flag("--json", batch.console.json, "Print it as JSON, with a line for each model");
    command.run = [&] {
        return batch.selection.inputs.empty() ? run_info(batch.renderer.device, batch.console.json)
                                              : run_model_info(batch);
    };
}

void declare_schema(Command& command) {
    command.examples("  tintype schema > scene.schema.json\n"
                     "  tintype schema --project > tintype.schema.json");
    bool &is_markdown = command.keep(false), &is_project = command.keep(false);
    command.flag("--project", is_project, "Of tintype.json, and not of scenes");
    command.flag("--markdown", is_markdown, "Print the reference page instead");
    command.run = [&] {
        write_standard_output(is_markdown ? (is_project ? project_reference() : scene_reference())
                                          : to_pretty_json(is_project ? project_schema() : scene_schema()));
        return Status::done;
    };
}

}  // namespace tintype
