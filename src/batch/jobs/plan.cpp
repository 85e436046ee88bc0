#include "batch/jobs/plan.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "batch/jobs/load.hpp"
#include "batch/jobs/shader_groups.hpp"
#include "scene/hosts/translations.hpp"
#include "world/import/import.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

namespace tintype {
namespace {

namespace fs = std::filesystem;

// A leading **/ stands for any number of folders.
bool matches_glob(const std::string& text, const std::string& glob, int flags) {
    if (glob == text || fnmatch(glob.c_str(), text.c_str(), flags) == 0) return true;
    const std::size_t slash = text.find('/');
    return glob.starts_with("**/") &&
           (matches_glob(text, glob.substr(3), flags) ||
            (slash != std::string::npos && matches_glob(text.substr(slash + 1), glob, flags)));
}

bool matches_any_glob(const std::string& text, const std::vector<std::string>& globs, int flags) {
    return std::ranges::any_of(globs, [&](const std::string& glob) { return matches_glob(text, glob, flags); });
}

// Whether this is a JSON file that tintype writes and that is not a scene.
bool is_generated_json(const Path& file) {
    const std::string name = file.filename();
    return name.ends_with(".camera.json") || name == "scene.schema.json" ||
           (name == "results.json" && file_exists(file.parent_path() / "junit.xml"));
}

std::vector<std::string> match_globs(const Selection& selection) {
    return selection.match.empty() ? std::vector<std::string>{"*.json", "*.jsonc"} : selection.match;
}

class FolderWalk {
public:
    FolderWalk(const Selection& selection, std::vector<InputFile>& found)
        : globs_(match_globs(selection)), found_(found) {
        for (const Path& folder : selection.skipped_folders) seen_.insert(resolved(folder));
    }

    void walk(const Path& top, const Path& below = {}) {
        const Path folder = below.empty() ? top : top / below;
        // A skipped folder, or a cycle of symbolic links.
        if (!seen_.insert(resolved(folder)).second && !below.empty()) return;
        std::set<std::string> names;
        std::error_code error;
        for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
            names.insert(entry->path().filename());
        if (error) throw bad_file(folder, "cannot read the folder: " + error.message());

        for (const std::string& name : names) {
            if (name.starts_with('_') || name.starts_with('.') || is_generated_json(folder / name)) continue;
            if (folder_exists(folder / name))
                walk(top, below / name);
            else if (matches_any_glob(name, globs_, FNM_CASEFOLD) ||
                     matches_any_glob(below / name, globs_, FNM_CASEFOLD | FNM_PATHNAME))
                found_.push_back({top == "." ? below / name : folder / name, top});
        }
    }

private:
    std::vector<std::string> globs_;
    std::vector<InputFile>& found_;
    std::set<Path> seen_;
};

Path deepest_common_folder(const std::vector<Path>& inputs) {
    std::optional<Path> common;
    for (const Path& input : inputs) {
        if (input == "-") continue;
        const Path folder = folder_exists(input) ? absolute_normal(input) : absolute_normal(input).parent_path();
        if (!common) common = folder;
        while (!is_within(folder, *common)) common = common->parent_path();
    }
    return common.value_or(".");
}

std::string job_name(const Path& input, const std::vector<Path>& roots) {
    if (input == "-") return "stdin";
    const std::optional<Path> relative = relative_to_roots(input, roots);
    if (!relative)
        throw bad_file(input,
                       "it lies outside the root, " + absolute_normal(roots.back()).string() + ", so it has no name",
                       "give the folder that names start from with --root");
    return input_stem(*relative);
}

Failure too_many_jobs() {
    return bad_usage(fmt::format("the run has more jobs than the limit of {}", limits::jobs),
                     "each frame of each variant is a job; take fewer with --frames or --only");
}

void add_variants(const Job& scene, const SceneOptions& options, std::vector<Job>& jobs) {
    jobs.push_back(scene);
    try {
        Inputs unused;
        const Document document = open_document(scene.input, options, unused);
        const Json* malformed = document.json.find("variants");
        jobs.back().is_unreadable = malformed != nullptr && malformed->object() == nullptr;
        for (const std::string& variant : document.variant_names) {
            Job& job = jobs.emplace_back(scene);
            job.name += '@' + variant;
            job.variant = variant;
        }
    } catch (const Failure&) {
        jobs.back().is_unreadable = true;  // The job meets the same failure when it runs, and reports it then.
    }
    if (jobs.size() > limits::jobs) throw too_many_jobs();
}

// Each scene in each view.
std::vector<Plan::Entry> stills_of(const Plan& plan) {
    const std::size_t views = std::max<std::size_t>(plan.views.size(), 1);
    if (plan.scenes.size() * views > limits::jobs) throw too_many_jobs();
    std::vector<Plan::Entry> stills;
    for (std::uint32_t scene = 0; scene < plan.scenes.size(); ++scene)
        for (std::uint32_t view = 0; view < views; ++view) stills.push_back({scene, view});
    return stills;
}

// The stills, or their frames, that --only selects.
std::vector<Plan::Entry> select_jobs(const Plan& plan, const Sequence& sequence, const std::vector<std::string>& only) {
    const auto is_selected = [&](const std::string& name) { return only.empty() || matches_any_glob(name, only, 0); };
    const std::size_t frames = std::max(sequence.count, 1);
    std::vector<Plan::Entry> stills = stills_of(plan);
    // With too many frames to match every name, keep only the stills that a glob matches or starts with.
    if (stills.size() * frames > limits::jobs)
        std::erase_if(stills, [&](const Plan::Entry& still) {
            const std::string name = plan.job(still).name;
            const auto names_frames = [&](const std::string& glob) { return glob.starts_with(name + '.'); };
            return !is_selected(name) && std::ranges::none_of(only, names_frames);
        });
    if (stills.size() * frames > limits::jobs || (stills.empty() && sequence.count > 1)) throw too_many_jobs();

    std::vector<Plan::Entry> entries;
    for (Plan::Entry entry : stills) {
        Job job = plan.job(entry);
        for (std::size_t i = 0; i < frames; ++i) {
            if (sequence.count > 0) entry.frame = job.frame = sequence.first + int(i);
            if (is_selected(job.name) || is_selected(job.full_name())) entries.push_back(entry);
        }
    }
    return entries;
}

}  // namespace

bool Shard::contains(const Job& job) const {
    if (count == 1) return true;
    const std::uint64_t hash = std::stoull(content_hash(job.name).substr(0, 15), nullptr, 16);
    return int((hash + job.frame.value_or(0)) % count) == index - 1;
}

Job Plan::job(const Entry& entry) const {
    Job result = scenes[entry.scene];
    result.frame = entry.frame;
    if (!views.empty()) {
        result.view = views[entry.view];
        result.name += '@' + result.view;
    }
    return result;
}

std::size_t Plan::count_in(Shard shard) const {
    return std::ranges::count_if(entries, [&](const Entry& entry) { return shard.contains(job(entry)); });
}

Path input_stem(const Path& input) {
    Path stem = Path(input).replace_extension();
    // A program is named by the stem that its stages share, such as "x" for x.vert.spv.
    if (is_shader_file(input) && stage_of_file(stem) == glsl::Stage::vertex) stem.replace_extension();
    return stem;
}

std::shared_ptr<const std::set<Path>> folders_of_models(const std::vector<Path>& files) {
    const auto folders = std::make_shared<std::set<Path>>();
    for (const Path& file : files)
        if (is_model_file(file)) folders->insert(resolved(file.parent_path()));
    return folders;
}

std::optional<Path> relative_to_roots(const Path& path, const std::vector<Path>& roots) {
    const Path spelled = absolute_normal(path);
    const Path real = folder_exists(path) ? resolved(path) : resolved(spelled.parent_path()) / spelled.filename();
    for (const Path& root : roots) {
        if (is_within(spelled, absolute_normal(root))) return spelled.lexically_relative(absolute_normal(root));
        if (is_within(real, resolved(root))) return real.lexically_relative(resolved(root));
    }
    return std::nullopt;
}

std::vector<InputFile> find_inputs(const Selection& selection) {
    std::vector<InputFile> files;
    for (const Path& input : selection.inputs) {
        if (input != "-" && folder_exists(input))
            FolderWalk(selection, files).walk(input);
        else
            files.push_back({input, {}});
    }
    std::set<std::string> seen;
    std::erase_if(files, [&](const InputFile& file) { return !seen.insert(absolute_normal(file.path)).second; });
    const auto model_folders = folders_of_models(vector_of(files, &InputFile::path));
    for (InputFile& file : files) file.model_folders = model_folders;
    return files;
}

Plan plan_jobs(const Selection& selection, const SceneOptions& options) {
    const std::vector<InputFile> files = group_shaders(find_inputs(selection));
    std::set<Path> models;
    for (const InputFile& file : files)
        if (!file.model.empty()) models.insert(file.model);
    std::vector<Path> named = selection.inputs;
    std::erase_if(named, [&](const Path& input) { return models.contains(input); });
    const std::vector<Path> roots =
        selection.roots.empty() ? std::vector{deepest_common_folder(named)} : selection.roots;
    Plan plan{.views = options.views};
    for (const auto& [path, folder, model, model_folders] : files)
        add_variants(
            {.name = job_name(path, roots) + (models.size() > 1 && !model.empty() ? '.' + model.stem().string() : ""),
             .input = path,
             .folder = folder,
             .model = model,
             .model_folders = model_folders},
            options, plan.scenes);
    if (plan.scenes.empty())
        throw bad_usage("no jobs: nothing in " + join({selection.inputs.begin(), selection.inputs.end()}, ", ") +
                            " matches " + join(match_globs(selection), " or "),
                        "choose other files with --match, such as --match '*.glb'");
    if (!options.template_scene.empty() &&
        std::ranges::all_of(plan.scenes, [](const Job& job) { return job.input == "-" || is_scene_file(job.input); }))
        throw bad_usage("--scene is a template for inputs that are not scenes, and all of these are",
                        R"(a scene builds on another with "extends")");
    if (!options.images.empty() && std::ranges::none_of(plan.scenes, is_shader_file, &Job::input))
        throw bad_usage("--input feeds shaders that are given without a scene, and there is none",
                        R"(a scene names its images in "textures")");

    plan.entries = select_jobs(plan, options.sequence, selection.only);
    if (!plan.entries.empty()) return plan;
    const auto names = vector_of(stills_of(plan), [&](const Plan::Entry& still) { return plan.job(still).name; });
    throw bad_usage("no jobs: no name matches --only " + join(selection.only, " or "),
                    suggest(selection.only[0], names));
}

}  // namespace tintype
