#include "batch/jobs/plan.hpp"

#include "base/glob.hpp"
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

// Whether this is a JSON file of tintype's that is not a scene.
bool is_generated_json(const Path& file) {
    const std::string name = file.filename();
    return name.ends_with(".camera.json") || name == "scene.schema.json" || name == project_file_name ||
           name == "tintype.schema.json" || (name == "results.json" && file_exists(file.parent_path() / "junit.xml"));
}

std::vector<std::string> match_globs(const Selection& selection) {
    return selection.match.empty() ? std::vector<std::string>{"*.json", "*.jsonc"} : selection.match;
}

class FolderWalk {
public:
    FolderWalk(const Selection& selection, std::vector<InputFile>& found) : selection_(selection), found_(found) {
        for (const Path& path : selection.skipped) seen_.insert(resolved(path));
    }

    // A leading _ sets scenes' parts aside, but other programs choose the names of images.
    void walk(const Path& top, const Path& below = {}, bool is_set_aside = false) {
        const Path folder = below.empty() ? top : top / below;
        // A skipped folder, or a cycle of symbolic links.
        if (!seen_.insert(resolved(folder)).second && !below.empty()) return;
        std::error_code error;
        const std::set<std::string> names = names_in(folder, error);
        if (error) throw bad_file(folder, "cannot read the folder: " + error.message());

        for (const std::string& name : names) {
            const bool takes_only_images = is_set_aside || name.starts_with('_');
            if (name.starts_with('.') || is_generated_json(folder / name)) continue;
            if (takes_only_images && (!selection_.takes_images || selection_.match.empty())) continue;
            if (folder_exists(folder / name))
                walk(top, below / name, takes_only_images);
            else if (selection_.matches(below / name) && (!takes_only_images || is_image_file(name)) &&
                     !(is_scene_file(name) && seen_.contains(resolved(folder / name))))
                found_.push_back({top == "." ? below / name : folder / name, top});
        }
    }

private:
    const Selection& selection_;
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

// Applies only the changes that reach it, which spares a copy of the scene. The job reports those that fail.
std::shared_ptr<const Json> own_test_block(const Document& document, const Job& job) {
    Json scene = Json::Object{};
    if (const Json* block = document.json.find("test")) scene.set("test", *block);
    const auto apply = [&](const Change& change) {
        if (change.pointer == "/test" || change.pointer.starts_with("/test/"))
            bad_input_of([&] { apply_change(scene, change); });
    };
    if (!job.variant.empty()) std::ranges::for_each(document.variants.at(job.variant), apply);
    std::ranges::for_each(job.options->changes, apply);
    const Json* block = scene.find("test");
    return block != nullptr ? std::make_shared<const Json>(*block) : nullptr;
}

void add_variants(const Job& scene, std::vector<Job>& jobs) {
    jobs.push_back(scene);
    try {
        Inputs unused;
        const Document document =
            scene.is_image ? Document{Json::Object{}} : open_document(scene.input, *scene.options, unused);
        const Json* malformed = document.json.find("variants");
        jobs.back().is_unreadable = malformed != nullptr && malformed->object() == nullptr;
        jobs.back().own_test_block = own_test_block(document, scene);
        for (const std::string& variant : document.variant_names) {
            Job& job = jobs.emplace_back(scene);
            job.name += '@' + variant;
            job.variant = variant;
            job.own_test_block = own_test_block(document, job);
        }
    } catch (const Failure&) {
        jobs.back().is_unreadable = true;  // The job meets the same failure when it runs, and reports it then.
    }
    if (jobs.size() > limits::jobs) throw too_many_jobs();
}

// Where images have one name, such as a.png and a.exr, all but the PNG keep their extensions in it.
void tell_images_apart(std::vector<Job>& jobs) {
    if (std::ranges::none_of(jobs, &Job::is_image)) return;
    std::unordered_map<std::string, int> counts;
    for (const Job& job : jobs) ++counts[job.name];
    for (Job& job : jobs)
        if (job.is_image && counts[job.name] > 1 && job.input.extension() != ".png") job.name += job.input.extension();
}

// Each scene in each view.
std::vector<Plan::Entry> stills_of(const Plan& plan) {
    std::vector<Plan::Entry> stills;
    for (std::uint32_t scene = 0; scene < plan.scenes.size(); ++scene) {
        const std::size_t views = plan.scenes[scene].is_image ? 0 : plan.scenes[scene].options->views.size();
        for (std::uint32_t view = 0; view < std::max<std::size_t>(views, 1); ++view) stills.push_back({scene, view});
        if (stills.size() > limits::jobs) throw too_many_jobs();
    }
    return stills;
}

// The stills, or their frames, that --only selects.
std::vector<Plan::Entry> select_jobs(const Plan& plan, const std::vector<std::string>& only) {
    const auto is_selected = [&](const std::string& name) { return only.empty() || matches_any_glob(name, only); };
    const auto sequence_of = [&](const Plan::Entry& still) {
        return plan.scenes[still.scene].is_image ? Sequence() : plan.scenes[still.scene].options->sequence;
    };
    std::vector<Plan::Entry> stills = stills_of(plan);
    const auto are_too_many = [&] {
        std::size_t count = 0;
        for (const Plan::Entry& still : stills) count += std::max(sequence_of(still).count, 1);
        return count > limits::jobs;
    };
    // With too many frames to match every name, keep only the stills that a glob matches or starts with.
    if (are_too_many()) {
        std::erase_if(stills, [&](const Plan::Entry& still) {
            const std::string name = plan.job(still).name;
            const auto names_frames = [&](const std::string& glob) { return glob.starts_with(name + '.'); };
            return !is_selected(name) && std::ranges::none_of(only, names_frames);
        });
        if (stills.empty() || are_too_many()) throw too_many_jobs();
    }

    std::vector<Plan::Entry> entries;
    for (Plan::Entry entry : stills) {
        Job job = plan.job(entry);
        const Sequence sequence = sequence_of(entry);
        for (int i = 0; i < std::max(sequence.count, 1); ++i) {
            if (sequence.count > 0) entry.frame = job.frame = sequence.first + i;
            if (is_selected(job.name) || is_selected(job.full_name())) entries.push_back(entry);
        }
    }
    return entries;
}

}  // namespace

bool Selection::matches(const Path& below) const {
    const std::vector<std::string> globs = match_globs(*this);
    return matches_any_glob(below.filename(), globs, FNM_CASEFOLD) ||
           matches_any_glob(below, globs, FNM_CASEFOLD | FNM_PATHNAME);
}

bool Shard::contains(const Job& job) const {
    if (count == 1) return true;
    const std::uint64_t hash = std::stoull(content_hash(job.name).substr(0, 15), nullptr, 16);
    return int((hash + job.frame.value_or(0)) % count) == index - 1;
}

Job Plan::job(const Entry& entry) const {
    Job result = scenes[entry.scene];
    result.frame = entry.frame;
    if (!result.is_image && !result.options->views.empty()) {
        result.view = result.options->views[entry.view];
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
        const Path& top = selection.top.empty() ? input : selection.top;
        const Path below = absolute_normal(input).lexically_relative(absolute_normal(top));
        if (input != "-" && folder_exists(input))
            FolderWalk(selection, files).walk(top, below == "." ? Path() : below);
        else
            files.push_back({input, selection.top});
    }
    std::set<std::string> seen;
    std::erase_if(files, [&](const InputFile& file) { return !seen.insert(absolute_normal(file.path)).second; });
    const auto model_folders = folders_of_models(vector_of(files, &InputFile::path));
    for (InputFile& file : files) file.model_folders = model_folders;
    return files;
}

void Plan::add(const std::vector<InputFile>& files, const Selection& selection,
               const std::shared_ptr<const SceneOptions>& options) {
    const std::vector<InputFile> grouped = group_shaders(files);
    std::set<Path> models;
    for (const InputFile& file : grouped)
        if (!file.model.empty()) models.insert(file.model);
    std::vector<Path> named = selection.inputs;
    std::erase_if(named, [&](const Path& input) { return models.contains(input); });
    const std::vector<Path> roots =
        selection.roots.empty() ? std::vector{deepest_common_folder(named)} : selection.roots;
    for (const auto& [path, folder, model, model_folders] : grouped)
        add_variants(
            {.name = job_name(path, roots) + (models.size() > 1 && !model.empty() ? '.' + model.stem().string() : ""),
             .input = path,
             .folder = folder,
             .model = model,
             .model_folders = model_folders,
             .options = options,
             .is_image = selection.takes_images && is_image_file(path)},
            scenes);
}

void Plan::check(const Selection& selection, const SceneOptions& options) const {
    if (scenes.empty())
        throw bad_usage("no jobs: nothing in " + join({selection.inputs.begin(), selection.inputs.end()}, ", ") +
                            " matches " + join(match_globs(selection), " or "),
                        std::string("choose other files with --match, such as --match '*.glb'") +
                            (selection.takes_images ? " or --match '*.png'" : ""));
    if (!options.template_scene.empty() &&
        std::ranges::all_of(scenes, [](const Job& job) { return job.input == "-" || is_scene_file(job.input); }))
        throw bad_usage("--scene is a template for inputs that are not scenes, and all of these are",
                        R"(a scene builds on another with "extends")");
    if (!options.images.empty() && std::ranges::none_of(scenes, is_shader_file, &Job::input))
        throw bad_usage("--input feeds shaders that are given without a scene, and there is none",
                        R"(a scene names its images in "textures")");
    if (!std::ranges::all_of(scenes, &Job::is_image)) return;
    for (const std::string& argument : options.arguments)
        if (!argument.starts_with("--set=/test/") && !argument.starts_with("--device="))
            throw bad_usage(split(argument, '=')[0] + " changes what is drawn, and all of these inputs are images");
    if (!options.aovs.empty()) throw bad_usage("--aov draws data images, and all of these inputs are images");
}

void Plan::select(const std::vector<std::string>& only) {
    tell_images_apart(scenes);
    entries = select_jobs(*this, only);
}

Failure nothing_selected(const Plan& plan, const std::vector<std::string>& only) {
    const auto names = vector_of(stills_of(plan), [&](const Plan::Entry& still) { return plan.job(still).name; });
    return bad_usage("no jobs: no name matches --only " + join(only, " or "), suggest(only[0], names));
}

Plan plan_jobs(const Selection& selection, const SceneOptions& options) {
    Plan plan;
    plan.add(find_inputs(selection), selection, std::make_shared<const SceneOptions>(options));
    plan.check(selection, options);
    plan.select(selection.only);
    if (plan.size() == 0) throw nothing_selected(plan, selection.only);
    return plan;
}

}  // namespace tintype
