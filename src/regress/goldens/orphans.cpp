#include "regress/goldens/orphans.hpp"

#include "batch/jobs/load.hpp"
#include "regress/goldens/golden_finder.hpp"
#include "scene/hosts/translations.hpp"

#include <algorithm>

namespace tintype {
namespace {

namespace fs = std::filesystem;

bool is_frame_suffix(const std::string& suffix) {
    return suffix.size() >= 5 &&
           std::all_of(suffix.begin() + 1, suffix.end(), [](char c) { return c >= '0' && c <= '9'; });
}

// The names that the golden's job may have: "walk@top.0012.depth.exr" may belong to "walk@top.0012", "walk@top" or
// "walk".
std::vector<std::string> possible_owners(Path golden) {
    const bool is_data = extension_of(golden) == ".exr";
    golden.replace_extension();
    if (is_data) golden.replace_extension();
    std::vector<std::string> names{golden};
    if (is_frame_suffix(golden.extension())) names.push_back(golden.replace_extension());
    const std::size_t at = names.back().rfind('@');
    if (at != std::string::npos && std::ranges::count(view_names, names.back().substr(at + 1)) > 0)
        names.push_back(names.back().substr(0, at));
    return names;
}

// The inputs that lie in the root folders, whether or not this run has selected them.
class Sources {
public:
    Sources(const Selection& selection, const std::vector<Job>& scenes) : roots_(selection.roots) {
        // The names of a bare input's jobs also depend on the template and the models that a run gives it.
        for (const Job& job : scenes)
            if (!job.is_image && (job.variant.empty() ? is_scene_file(job.input) : !is_scene_file(job.input)))
                all_names_known_.insert(resolved(job.input));
    }

    // Whether another run could make a job of this name, such as from a model when only scenes were matched.
    bool may_make(const Path& name) {
        const std::string file_name = name.filename();
        for (const Path& root : roots_) {
            const std::multimap<std::string, Path>& inputs = inputs_in((root / name).parent_path());
            for (std::size_t end = 1; end <= file_name.size(); ++end)
                for (auto [entry, last] = inputs.equal_range(file_name.substr(0, end)); entry != last; ++entry) {
                    const bool may_name_model = file_name[end] == '.' && is_shader_file(entry->second) &&
                                                stage_of_file(entry->second) == glsl::Stage::vertex;
                    if ((end == file_name.size() || file_name[end] == '@' || may_name_model) &&
                        !all_names_known_.contains(resolved(entry->second)))
                        return true;
                }
        }
        return false;
    }

private:
    // By their stems.
    const std::multimap<std::string, Path>& inputs_in(const Path& folder) {
        const auto [listing, is_new] = listings_.try_emplace(folder);
        std::error_code error;
        if (is_new)
            for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
                if (is_input_file(entry->path()))
                    listing->second.emplace(input_stem(entry->path().filename()), entry->path());
        return listing->second;
    }

    std::vector<Path> roots_;
    std::set<Path> all_names_known_;
    std::map<Path, std::multimap<std::string, Path>> listings_;
};

}  // namespace

std::set<Path> list_files(const Path& folder, const std::function<bool(const Path&)>& wants) {
    std::set<Path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (entry->path().filename().string().starts_with('.'))
            entry.disable_recursion_pending();
        else if (wants(entry->path()) && file_exists(entry->path()))
            files.insert(entry->path().lexically_relative(folder));
    }
    if (error && folder_exists(folder)) throw bad_file(folder, "cannot read the folder: " + error.message());
    return files;
}

std::set<Path> list_files(const Path& folder, const std::set<std::string>& extensions) {
    return list_files(folder, [&](const Path& file) { return extensions.contains(extension_of(file)); });
}

std::vector<Path> find_orphans(const std::set<Path>& goldens, const Selection& selection,
                               const std::vector<Job>& scenes) {
    std::vector<Path> scopes;
    for (const Path& input : selection.inputs)
        if (const std::optional<Path> scope = relative_to_roots(input, selection.roots); scope && !file_exists(input))
            scopes.push_back(*scope == "." ? Path() : *scope);
    if (scopes.empty()) return {};

    std::set<std::string> names;
    std::set<std::string> unreadable;
    for (const Job& job : scenes) {
        if (!job.is_image) names.insert(job.name);
        if (job.is_unreadable) unreadable.insert(job.name);
    }
    // A scene that cannot be read may have any variant.
    const auto is_known = [&](const std::string& name) {
        for (std::size_t at = name.find('@'); at != std::string::npos; at = name.find('@', at + 1))
            if (unreadable.contains(name.substr(0, at))) return true;
        return names.contains(name);
    };
    Sources sources(selection, scenes);
    std::vector<Path> orphans;
    for (const Path& golden : goldens) {
        if (std::ranges::none_of(scopes, [&](const Path& scope) { return is_within(golden, scope); })) continue;
        std::vector<std::string> owners;
        bool has_image = false;
        for (const Path& main : {golden, without_number(golden)}) {
            if (extension_of(main) == ".png" || extension_of(main) == ".exr")
                std::ranges::move(possible_owners(main), std::back_inserter(owners));
            for (const Path& root : selection.roots) has_image = has_image || file_exists(root / main);
        }
        if (!has_image && std::ranges::none_of(owners, is_known) &&
            std::ranges::none_of(owners, [&](const std::string& name) { return sources.may_make(name); }))
            orphans.push_back(golden);
    }
    return orphans;
}

}  // namespace tintype
