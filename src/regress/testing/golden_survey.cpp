#include "regress/testing/golden_survey.hpp"

#include "base/glob.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "regress/goldens/orphans.hpp"
#include "regress/goldens/provenance.hpp"

namespace tintype {
namespace {

// The goldens in a folder, without those of the platforms beneath it.
std::set<Path> goldens_in(const Path& folder) {
    std::set<Path> names = list_files(folder, is_image_file);
    std::erase_if(names, [](const Path& name) { return name.has_parent_path() && name.string().starts_with('@'); });
    return names;
}

// Whether a walk through the folder would take the image, if it were there.
bool would_take(const Selection& selection, const Path& top, const Path& image) {
    const Path below = absolute_normal(image).lexically_relative(absolute_normal(top));
    return selection.matches(below) &&
           std::ranges::none_of(below, [](const Path& part) { return part.string().starts_with('.'); });
}

// The pattern with a star for each placeholder. A folder may be empty, so its star stands for the slash too.
std::string glob_for_any_input(const GoldenPattern& pattern) {
    std::string glob = replace_all(pattern.text, "folder}/", "folder}");
    for (std::size_t start = glob.find('{'); start != std::string::npos; start = glob.find('{', start))
        glob.replace(start, glob.find('}', start) + 1 - start, "*");
    return glob;
}

bool was_drawn_as_golden(const Path& file) {
    return Provenance::of_golden(read_file(file, limits::asset_bytes)).has_value();
}

}  // namespace

GoldenSurvey::GoldenSurvey(Plan& plan, const std::vector<TestSource>& sources, GoldenFinder& finder,
                           const TestOptions& options, bool overwrite)
    : finder_(finder), options_(options), overwrite_(overwrite) {
    is_whole_project_ = std::ranges::count_if(sources, [](const TestSource& source) {
                            return source.entry != nullptr;
                        }) == std::ssize(sources[0].options->project->inputs);
    claim(plan);
    if (std::ranges::all_of(sources, [](const TestSource& source) {
            return std::ranges::all_of(source.selection.inputs, file_exists);
        }))
        return;
    // For each source, the goldens that no input has: their folders and their names.
    std::vector<std::vector<std::pair<Path, Path>>> unowned(sources.size());
    for (const Path& folder : std::set{finder.folder(), finder.own_folder()}) {
        std::set<Path> goldens = goldens_in(folder);
        std::erase_if(goldens, [&](const Path& name) { return is_claimed(folder / name); });
        for (std::size_t i = 0; i < sources.size(); ++i)
            for (const Path& name : find_orphans(goldens, sources[i].selection, plan.scenes))
                unowned[i].emplace_back(folder, name);
    }
    for (std::size_t i = sources.size(); i-- > 0;) {
        std::vector<Path> names;
        const bool takes_scenes = sources[i].selection.matches("x.json");
        for (const auto& [folder, name] : unowned[i])
            if (!takes_scenes || sources[i].selection.match.empty() || !was_drawn_as_golden(folder / name))
                names.push_back(name);
        add_absent_images(plan, sources[i], names);
    }
    for (std::size_t i = 0; i < sources.size(); ++i)
        for (const auto& [folder, name] : unowned[i])
            if ((extension_of(name) == ".png" || extension_of(name) == ".exr") && sources[i].selection.only.empty() &&
                !belongs_to_project(name, folder / name, sources[i]) &&
                claims_.insert(absolute_normal(folder / name)).second)
                orphans.push_back({folder / name, false, folder == finder.own_folder()});
}

void GoldenSurvey::claim(const Plan& plan) {
    std::vector<std::pair<const Job*, TestSettings>> claimers;
    std::map<std::string, const Job*> images;
    for (const Job& job : plan.scenes) {
        TestSettings settings = test_settings_of(job);
        finder_.reserve(job, settings);
        if (!settings.mask.empty()) claims_.insert(absolute_normal(settings.mask.path));
        if (job.is_image) images.emplace(absolute_normal(job.input), &job);
        if (job.is_image || !settings.golden.empty()) claimers.emplace_back(&job, std::move(settings));
    }
    for (const auto& [job, settings] : claimers)
        for (const Path& name : image_names(*job)) {
            for (const Path& file : finder_.of_all_platforms(*job, settings, name))
                claims_.insert(absolute_normal(file));
            for (const Golden& golden : finder_.find(*job, settings, name).answers) {
                const std::string path = absolute_normal(golden.path);
                claims_.insert(path);
                if (images.contains(path) && !settings.golden.empty())
                    settings.golden[0].location.fail(golden.path.string() + " is a golden of " + job->name +
                                                         ", and also an input",
                                                     R"(take only the new images, with "match")");
            }
        }
}

void GoldenSurvey::add_absent_images(Plan& plan, const TestSource& source, const std::vector<Path>& unowned) {
    const Selection& selection = source.selection;
    for (const Path& input : selection.inputs) {
        if (selection.match.empty() || file_exists(input) || input == "-") continue;
        // If no image at all has been written, their program has not run.
        const bool may_prune = options_.prune && std::ranges::any_of(plan.scenes, [&](const Job& job) {
                                   return job.is_image &&
                                          is_within(absolute_normal(job.input), absolute_normal(input)) &&
                                          file_exists(job.input);
                               });
        const std::optional<Path> scope = relative_to_roots(input, selection.roots);
        for (const Path& name : unowned) {
            if (!scope || (*scope != "." && !is_within(name, *scope))) continue;
            for (const Path& main : {without_number(name), name})
                if (add_if_absent(plan, source, input, input / main.lexically_relative(*scope), may_prune)) break;
        }
        for (const Path& image :
             images_behind_patterns(*source.options->project, selection, input, finder_, claims_, is_whole_project_))
            add_if_absent(plan, source, input, image, may_prune);
    }
}

bool GoldenSurvey::add_if_absent(Plan& plan, const TestSource& source, const Path& input, const Path& image,
                                 bool may_prune) {
    const Path top = source.selection.top.empty() ? input : source.selection.top;
    if (!would_take(source.selection, top, image) || name_is_taken(image)) return false;
    Plan one;
    one.add({{image.lexically_normal(), top}}, source.selection, source.options);
    const Job& job = one.scenes[0];
    const TestSettings settings = test_settings_of(job);
    const Goldens goldens = finder_.find(job, settings, image_names(job)[0]);
    // By its name alone, a file of a shared pattern may be some platform's.
    const bool may_be_anothers =
        options_.platform.empty() && std::ranges::any_of(settings.golden, [](const GoldenPattern& pattern) {
            return pattern.text.find("{platform}") != std::string::npos;
        });
    bool is_new = false, has_golden_left = false;
    for (const Golden& golden : goldens.answers) {
        if (!claims_.insert(absolute_normal(golden.path)).second) continue;
        is_new = true;
        const bool prunes = may_prune && golden.is_own && !may_be_anothers &&
                            (overwrite_ || (!goldens.is_in_place && !is_read_only(golden.path)));
        if (prunes) orphans.push_back({golden.path, true});
        has_golden_left = has_golden_left || !prunes || goldens.hides_shared;
    }
    for (const Path& file : is_new ? finder_.of_all_platforms(job, settings, goldens.name) : std::vector<Path>())
        claims_.insert(absolute_normal(file));
    if (has_golden_left) plan.scenes.push_back(job);
    if (is_new) with_absent_images_.insert(&source);
    return is_new;
}

// Whether an input or a pattern of the project that this run has left out may use the golden.
bool GoldenSurvey::belongs_to_project(const Path& name, const Path& file, const TestSource& source) const {
    const Project& project = *source.options->project;
    for (const ProjectInput& entry : project.inputs)
        for (const Path& root : source.selection.roots)
            if (const Path image = root / without_number(name);
                !entry.match.empty() && is_within(absolute_normal(image), absolute_normal(entry.path.path)) &&
                would_take({.match = entry.match}, entry.path.path, image) && !was_drawn_as_golden(file))
                return true;
    for (const NamedSettings& entry : project.tests) {
        if (!entry.settings.mask.empty() && absolute_normal(entry.settings.mask.path) == absolute_normal(file))
            return true;
        for (const GoldenPattern& pattern : entry.settings.golden) {
            const std::string glob = glob_for_any_input(pattern);
            const Path base = escape_glob(absolute_normal(project.file.parent_path()).string());
            if (!pattern.text.starts_with("{folder}") &&
                matches_glob(absolute_normal(without_number(file)), (base / glob).lexically_normal()))
                return true;
        }
    }
    return false;
}

}  // namespace tintype
