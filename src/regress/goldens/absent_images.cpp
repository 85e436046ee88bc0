#include "regress/goldens/absent_images.hpp"

#include "base/glob.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "image/formats.hpp"

#include <cstring>

namespace tintype {
namespace {

void add_subfolders(const Path& top, const Path& mirror, std::set<Path>& folders) {
    namespace fs = std::filesystem;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(top, error), end; !error && entry != end; entry.increment(error)) {
        if (entry->path().filename().string().starts_with('.'))
            entry.disable_recursion_pending();
        else if (std::error_code unknown; entry->is_directory(unknown))
            folders.insert((mirror / entry->path().lexically_relative(top)).lexically_normal());
    }
}

class PatternSearch {
public:
    PatternSearch(const Selection& selection, const Path& input, GoldenFinder& finder, const Claims& claims,
                  bool is_whole_project)
        : is_whole_project_(is_whole_project), selection_(selection), input_(input),
          top_(selection.top.empty() ? input : selection.top), finder_(finder), claims_(claims), folders_{input} {
        add_subfolders(input, input, folders_);
    }

    void search(const NamedSettings& entry) {
        if (!has_wildcard(entry.glob)) {
            for (const Path& root : selection_.roots) add(root / entry.glob, ".png");
            return;
        }
        for (const GoldenPattern& pattern : entry.settings.golden)
            for (const Path& folder : folders_for(entry.glob, pattern)) search_in(folder, entry.glob, pattern);
    }

    std::set<std::pair<std::size_t, Path>> found;  // With their lengths.

private:
    // The folders in which the images may have been, also those that have not been made.
    std::set<Path> folders_for(const std::string& names, const GoldenPattern& pattern) const {
        std::set<Path> folders = folders_;
        const Path fixed = Path(names.substr(0, names.find_first_of(glob_characters))).parent_path();
        for (const Path& root : selection_.roots) folders.insert(root / fixed);
        // As for "cases/*/out/a", with goldens in "{folder}/..".
        for (const Path& part : Path(names).parent_path().lexically_relative(fixed))
            if (!has_wildcard(part) && part != ".")
                for (const Path& folder : folders_) folders.insert(folder / part);

        const Path base = pattern.location.origin.source->folder;
        const std::size_t whole = pattern.text.find("{folder}"), below = pattern.text.find("{subfolder}");
        if (const std::size_t at = std::min(whole, below); at != std::string::npos && at > 0) {
            const GoldenPattern start{pattern.text.substr(0, at), pattern.location};
            if (const std::string mirror = finder_.glob_of(start, input_, top_, ""); !mirror.empty())
                add_subfolders(Path(mirror).parent_path(), at == whole ? base : top_, folders);
        } else if (at == std::string::npos) {
            // All folders share these goldens, so a run over a part of them cannot tell which are absent.
            const Path scope = relative_to_roots(input_, selection_.roots).value_or(".");
            const bool covers_entry = scope == "." || is_within(fixed, scope);
            if (!covers_entry && !(selection_.top.empty() ? fixed.empty() : is_whole_project_)) return {};
        }
        return folders;
    }

    void search_in(const Path& folder, const std::string& names, const GoldenPattern& pattern) {
        const std::string glob = finder_.glob_of(pattern, folder, top_, "*");
        if (glob.empty() || !is_within(absolute_normal(folder), absolute_normal(input_))) return;
        const auto [known, is_new] = unclaimed_.try_emplace(glob);
        if (is_new)
            std::ranges::copy_if(finder_.files_matching(glob), std::back_inserter(known->second),
                                 [&](const Path& file) { return !claims_.contains(absolute_normal(file)); });
        // Folders may share a glob, and one image is enough to answer for a file.
        std::erase_if(known->second, [&](const Path& file) {
            return std::ranges::any_of(stems_for(file, names, pattern, folder), [&](const std::string& stem) {
                const std::optional<Path> name = relative_to_roots(folder / stem, selection_.roots);
                return name && matches_glob(*name, names) && add(folder / stem, file.extension());
            });
        });
    }

    // What the image that has this golden may be called.
    std::vector<std::string> stems_for(const Path& file, const std::string& names, const GoldenPattern& pattern,
                                       const Path& folder) const {
        if (const std::size_t at = pattern.text.find("{name"); at != std::string::npos) {
            const std::string key = pattern.text.substr(at, pattern.text.find('}', at) - at);
            return {name_in(file, pattern, folder) + key.substr(std::min(key.size(), std::strlen("{name%")))};
        }
        // Then the name is that of the tests, or of the files that are taken, without its stars.
        std::vector<std::string> stems{replace_all(Path(names).filename(), "*", "")};
        for (const std::string& match : selection_.match) stems.push_back(replace_all(Path(match).stem(), "*", ""));
        return stems;
    }

    // The longest text for which the pattern gives this file.
    std::string name_in(const Path& file, const GoldenPattern& pattern, const Path& folder) const {
        const std::string mark(1, '\1');
        const Path marked = finder_.glob_of(pattern, folder, top_, mark);
        for (auto glob = marked.begin(), part = file.begin(); glob != marked.end() && part != file.end();
             ++glob, ++part) {
            if (glob->string().find(mark) == std::string::npos) continue;
            const std::string& text = part->native();
            for (std::size_t length = text.size(); length > 0; --length)
                for (std::size_t start = 0; start + length <= text.size(); ++start)
                    if (matches_glob(text, replace_all(*glob, mark, escape_glob(text.substr(start, length)))))
                        return text.substr(start, length);
        }
        return {};
    }

    // With the first extension that the selection takes. Returns whether there is one.
    bool add(const Path& stem, const std::string& likeliest) {
        if (!stem.has_filename() || !is_within(absolute_normal(stem), absolute_normal(input_))) return false;
        std::vector<std::string> extensions{likeliest};
        extensions.insert(extensions.end(), image_extensions.begin(), image_extensions.end());
        for (const std::string& extension : extensions) {
            const Path image = stem.lexically_normal().string() + extension;
            if (!selection_.matches(absolute_normal(image).lexically_relative(absolute_normal(top_)))) continue;
            found.emplace(image.native().size(), image);
            return true;
        }
        return false;
    }

    bool is_whole_project_;
    const Selection& selection_;
    Path input_;
    Path top_;
    GoldenFinder& finder_;
    const Claims& claims_;
    std::set<Path> folders_;
    std::map<std::string, std::vector<Path>> unclaimed_;  // By the globs that they match.
};

}  // namespace

std::vector<Path> images_behind_patterns(const Project& project, const Selection& selection, const Path& input,
                                         GoldenFinder& finder, const Claims& claims, bool is_whole_project) {
    std::optional<PatternSearch> search;
    for (const NamedSettings& entry : project.tests) {
        if (entry.settings.golden.empty()) continue;
        if (!search) search.emplace(selection, input, finder, claims, is_whole_project);
        search->search(entry);
    }
    return search ? vector_of(search->found, [](const auto& entry) { return entry.second; }) : std::vector<Path>();
}

}  // namespace tintype
