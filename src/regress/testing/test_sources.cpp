#include "regress/testing/test_sources.hpp"

namespace tintype {
namespace {

bool lies_in(const Path& path, const Path& folder) {
    return is_within(absolute_normal(path), absolute_normal(folder));
}

// Whether the entry takes this folder or file.
bool takes(const ProjectInput& entry, Selection selection, const Path& input) {
    const Path top = absolute_normal(entry.path.path), path = absolute_normal(input);
    if (input == "-" || !is_within(path, top)) return false;
    if (!entry.match.empty()) selection.match = entry.match;
    return path == top || folder_exists(input) || selection.matches(path.lexically_relative(top));
}

}  // namespace

Path project_folder(const Project& project, const std::vector<Path>& inputs) {
    const Path folder = project.file.parent_path();
    std::vector<Path> all = inputs;
    if (all.empty()) all = vector_of(project.inputs, [](const ProjectInput& entry) { return entry.path.path; });
    const bool holds_all = all.empty()
                               ? folder_exists(folder / "scenes")
                               : std::ranges::all_of(all, [&](const Path& input) { return lies_in(input, folder); });
    return holds_all && absolute_normal(folder) != absolute_normal(".") ? folder : Path();
}

std::vector<TestSource> test_sources(const BatchOptions& batch,
                                     const std::function<SceneOptions(const ProjectInput&)>& options_of) {
    const Project& project = *batch.scene.project;
    const Path folder = project_folder(project, batch.selection.inputs);
    Selection given = batch.selection;
    given.takes_images = true;
    if (!project.file.empty()) given.skipped.push_back(project.file);
    if (given.roots.empty()) {
        given.roots = {folder / "scenes", folder.empty() ? "." : folder};
        // An input that lies elsewhere, as in a build folder, starts its tests' names with its own.
        for (const ProjectInput& entry : project.inputs)
            if (!relative_to_roots(entry.path.path, given.roots))
                given.roots.push_back(absolute_normal(entry.path.path).parent_path());
    }
    if (given.inputs.empty() && project.inputs.empty()) {
        if (!folder_exists(folder / "scenes"))
            throw bad_usage("no tests: there is no folder named scenes here",
                            R"(name the scenes, images or folders to test, or list them as "inputs" in tintype.json)");
        given.inputs = {folder / "scenes"};
    }

    std::vector<TestSource> sources{{given, std::make_shared<const SceneOptions>(batch.scene)}};
    for (const ProjectInput& entry : project.inputs) {
        const Path& top = entry.path.path;
        if (has_wildcard(top.filename()) && !name_is_taken(top))
            SourceLocation{entry.path.origin, entry.path.pointer}.fail(
                "an input is a folder or a file, and no glob", R"(write {"folder": "shots", "match": ["*.png"]})");
        TestSource source{given, std::make_shared<const SceneOptions>(options_of(entry))};
        Selection& selection = source.selection;
        if (given.match.empty()) selection.match = entry.match;
        if (!file_exists(top)) selection.top = top;
        std::erase_if(selection.inputs, [&](const Path& input) { return !takes(entry, given, input); });
        std::erase_if(sources[0].selection.inputs, [&](const Path& input) { return takes(entry, given, input); });
        if (given.inputs.empty() ||
            std::ranges::any_of(given.inputs, [&](const Path& input) { return lies_in(top, input); })) {
            selection.inputs = {top};
            if (given.match.empty()) source.entry = &entry;
        }
        sources.push_back(std::move(source));
    }
    std::erase_if(sources, [](const TestSource& source) { return source.selection.inputs.empty(); });
    return sources;
}

bool is_absent_folder(const Path& input, const TestSource& source) {
    const bool is_meant = source.entry != nullptr || !source.selection.match.empty();
    return is_meant && input != "-" && !is_input_file(input) && !is_image_file(input) && !file_exists(input) &&
           !folder_exists(input);
}

Plan plan_sources(const std::vector<TestSource>& sources) {
    std::vector<std::vector<InputFile>> files(sources.size());
    std::set<std::string> taken;
    // A later source takes a file from an earlier one.
    for (std::size_t i = sources.size(); i-- > 0;) {
        files[i] = find_inputs(sources[i].selection);
        std::erase_if(files[i], [&](const InputFile& file) {
            return is_absent_folder(file.path, sources[i]) || !taken.insert(absolute_normal(file.path)).second;
        });
    }
    Plan plan;
    for (std::size_t i = 0; i < sources.size(); ++i) plan.add(files[i], sources[i].selection, sources[i].options);
    return plan;
}

}  // namespace tintype
