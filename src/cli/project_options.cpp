#include "cli/command.hpp"

namespace tintype {
namespace {

// The paths in the options start from the project's file, and errors point into it.
SceneOptions parse_input_options(const ProjectInput& input) {
    CLI::App app;
    app.set_help_flag();
    Command command{app};
    SceneOptions options;
    add_scene_options(command, options);
    add_aov_option(command, options);
    const Origin& origin = input.options_location.origin;
    const Path& folder = origin.source->folder;
    command.steps.insert(command.steps.begin(), [&] {
        if (!options.template_scene.empty()) options.template_scene = folder / options.template_scene;
        for (std::vector<Path>* paths : {&options.images, &options.asset_roots})
            for (Path& path : *paths) path = folder / path;
        if (!options.template_scene.empty()) read_file_start(options.template_scene, 0);
    });
    if (const std::optional<Failure> failure = bad_input_of([&] { command.parse(input.options); })) {
        const Diagnostic& cause = failure->diagnostics().front();
        input.options_location.fail((cause.where.file.empty() ? "" : cause.where.file + ": ") + cause.message,
                                    cause.hint);
    }
    for (Change& change : options.changes) change.value.set_all_origins(origin);
    return options;
}

}  // namespace

SceneOptions options_of_input(const ProjectInput& input, const SceneOptions& typed) {
    if (input.options.empty()) return typed;
    const SceneOptions stated = parse_input_options(input);
    SceneOptions options = typed;
    if (typed.template_scene.empty()) options.template_scene = stated.template_scene;
    if (typed.images.empty()) options.images = stated.images;
    if (typed.sequence.count == 0) options.sequence = stated.sequence;
    if (typed.views.empty()) options.views = stated.views;
    if (typed.aovs.empty()) options.aovs = stated.aovs;
    options.changes.insert(options.changes.begin(), stated.changes.begin(), stated.changes.end());
    options.asset_roots.insert(options.asset_roots.end(), stated.asset_roots.begin(), stated.asset_roots.end());

    // A hint may give some options only once.
    const auto name_of_option = [](const std::string& argument) { return argument.substr(0, argument.find('=')); };
    const std::set<std::string> repeatable{"--set", "--effect", "--uniform", "--asset-root"};
    options.arguments = stated.arguments;
    std::erase_if(options.arguments, [&](const std::string& argument) {
        const std::string name = name_of_option(argument);
        return !repeatable.contains(name) && std::ranges::count(typed.arguments, name, name_of_option) > 0;
    });
    std::ranges::copy(typed.arguments, std::back_inserter(options.arguments));
    return options;
}

}  // namespace tintype
