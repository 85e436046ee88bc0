#include "world/import/common/model_files.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace tintype {
namespace {

namespace fs = std::filesystem;

std::string percent_decoded(std::string_view text) {
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned code = 0;
        const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                             std::from_chars(&text[i + 1], &text[i + 1] + 2, code, 16).ptr == &text[i + 1] + 2;
        result += escaped ? char(code) : text[i];
        i += escaped ? 2 : 0;
    }
    return result;
}

std::string normalize_path_text(const std::string& name) {
    const std::string normalized = replace_all(name, "\\", "/");
    return normalized.substr(lowercase(normalized).starts_with("file://") ? 7 : 0);
}

// A single letter before the colon is a Windows drive, not a scheme.
bool is_url(const std::string& path) {
    const std::size_t scheme = path.find("://");
    return scheme != std::string::npos && scheme > 1;
}

// Resolves `relative` as a case-insensitive file system would.
Path resolve_ignoring_case(const Path& folder, const Path& relative) {
    Path path = folder;
    std::error_code error;
    for (const Path& component : relative) {
        Path next = path / component;
        if (!fs::exists(next, error)) {
            std::vector<Path> matches;
            for (fs::directory_iterator entry(path.empty() ? "." : path, error), end; entry != end;
                 entry.increment(error))
                if (lowercase(entry->path().filename().string()) == lowercase(component.string()))
                    matches.push_back(path / entry->path().filename());
            if (matches.empty()) return folder / relative;
            next = std::ranges::min(matches);
        }
        path = next;
    }
    return path;
}

// The paths to try, relative to the model's folder: the name as written, then ever shorter suffixes of it, then the
// file name in the usual texture folders.
std::vector<Path> candidate_paths(const std::string& name, ModelFiles::Kind kind) {
    constexpr std::size_t max_components = 8;
    std::vector<Path> candidates{name};
    const std::vector<std::string> components = split(name, '/');
    const bool is_absolute_path = name.starts_with('/') || (name.size() > 1 && name[1] == ':');
    if (kind == ModelFiles::Kind::buffer && !is_absolute_path) return candidates;
    for (std::size_t count = std::min(components.size(), max_components); count > 0; --count) {
        const std::string end = join({components.end() - std::ptrdiff_t(count), components.end()}, "/");
        if (end != name && !end.starts_with('/') && !end.starts_with("..")) candidates.emplace_back(end);
    }
    if (kind == ModelFiles::Kind::image)
        for (const char* folder : {"textures", "../textures"}) candidates.push_back(Path(folder) / components.back());
    return candidates;
}

}  // namespace

ModelFiles::ModelFiles(const Path& model, const ModelAccess& access, Inputs& inputs)
    : model_(model), folder_(model.parent_path()), inputs_(inputs) {
    std::ranges::transform(access.asset_roots, std::back_inserter(asset_roots_), resolved);
    // A scene file may refer to a model outside the input folder, and that model is not confined to it. An input that
    // is reached through a symbolic link is still confined.
    if (!access.input_folder.empty() &&
        (model == access.input || is_within(resolved(folder_), resolved(access.input_folder))))
        input_root_ = resolved(access.input_folder);
}

bool ModelFiles::is_allowed(const Path& path, Kind kind) const {
    const Path file = resolved(path);
    const Path model_folder = resolved(folder_);
    const auto contains_file = [&](const Path& folder) { return is_within(file, folder); };
    if (std::ranges::any_of(asset_roots_, contains_file)) return true;
    if (!contains_file(input_root_)) return false;
    if (contains_file(model_folder)) return true;
    const Path from_parent = file.parent_path().lexically_relative(model_folder.parent_path());
    return kind == Kind::image && !from_parent.empty() && lowercase(from_parent.begin()->string()) == "textures";
}

bool ModelFiles::may_read_any(const std::set<Path>& paths) const {
    std::vector<Path> folders = asset_roots_;
    folders.push_back(resolved(folder_));
    // Paths compare component by component, so those beneath a folder sort directly after it.
    const auto contains_any = [&](const Path& folder) {
        const auto next = paths.lower_bound(folder);
        return next != paths.end() && is_within(*next, folder);
    };
    const Path parent = folders.back().parent_path();
    folders.push_back(resolve_ignoring_case(parent, "textures"));
    return std::ranges::any_of(folders, contains_any);
}

std::optional<Path> ModelFiles::search(const std::string& name, Kind kind) const {
    const std::string normalized = normalize_path_text(name);
    if (is_url(normalized)) return std::nullopt;
    for (const std::string& spelling : {percent_decoded(normalized), normalized}) {
        if (spelling.find('\0') != std::string::npos) continue;
        for (const Path& candidate : candidate_paths(spelling, kind)) {
            const Path path = candidate.is_absolute() ? candidate : resolve_ignoring_case(folder_, candidate);
            if (file_exists(path) && is_allowed(path, kind)) return path;
        }
    }
    return std::nullopt;
}

Path ModelFiles::find(const std::string& name, Kind kind) const {
    if (const std::optional<Path> path = search(name, kind)) return *path;
    const std::string normalized = normalize_path_text(name);
    if (is_url(normalized))
        throw bad_usage(in_quotes(name) + " is a URL, and tintype never opens one", "save the file beside the model");
    // The message is the same whether or not the file exists, so that a model cannot probe for files outside.
    if (!is_allowed(folder_ / percent_decoded(normalized), kind))
        throw bad_usage(in_quotes(name) + " lies outside the folders that this model may read",
                        "put the file beside the model, or allow its folder with --asset-root");
    inputs_.record(folder_ / percent_decoded(normalized), "");
    throw bad_usage("cannot find " + in_quotes(name), "put the file beside the model");
}

const FileData& ModelFiles::read(const std::string& name, Kind kind) {
    const Path path = find(name, kind);
    const FileData& content = inputs_.read(path);
    lookups_.push_back({name, kind, path, content.hash});
    bytes_read_ += content.bytes.size();
    const auto is_path = [&](const std::string& spelling) {
        return lowercase(absolute_normal(folder_ / spelling).string()) == lowercase(absolute_normal(path).string());
    };
    if (!is_path(normalize_path_text(name)) && !is_path(percent_decoded(normalize_path_text(name))))
        warnings_.push_back({.where = {model_},
                             .message = fmt::format("took {} in place of {}, which is missing or may not be read",
                                                    path.lexically_normal().string(), in_quotes(name)),
                             .severity = Severity::warning});
    return content;
}

const FileData& ModelFiles::read(const std::string& name, Kind kind, const FilePosition& where) {
    try {
        return read(name, kind);
    } catch (const Failure& failure) {
        const Diagnostic& cause = failure.diagnostics().front();
        throw bad_input({.where = where,
                         .message = cause.where.file.empty() ? cause.message : cause.where.file + ": " + cause.message,
                         .hint = cause.hint});
    }
}

bool ModelFiles::lookups_unchanged(const std::vector<Lookup>& lookups) {
    try {
        return std::ranges::all_of(lookups, [&](const Lookup& lookup) {
            return find(lookup.name, lookup.kind) == lookup.path && inputs_.read(lookup.path).hash == lookup.hash;
        });
    } catch (const Failure&) {
        return false;  // The caller imports the model again, which reports the error and its position.
    }
}

}  // namespace tintype
