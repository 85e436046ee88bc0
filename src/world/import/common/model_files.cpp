#include "world/import/common/model_files.hpp"

#include "base/text.hpp"
#include "image/formats.hpp"
#include "image/mark.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace tintype {
namespace {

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

std::ptrdiff_t image_rank(const Path& path) {
    return std::ranges::find(image_extensions, extension_of(path)) - image_extensions.begin();
}

bool has_image_extension(const Path& path) {
    return image_rank(path) < std::ssize(image_extensions);
}

// What remains of a name when a site has converted the file. Some add an extension, as in "wood.tga.png".
std::string loose_name(const Path& path) {
    const Path stem = path.stem();
    return replace_all(lowercase((has_image_extension(stem) ? stem.stem() : stem).string()), " ", "_");
}

std::optional<Path> best_image(const std::multimap<std::string, Path>& files, const Path& wanted,
                               const auto& is_allowed) {
    std::optional<Path> best;
    const auto order = [&](const Path& path) {
        return std::tuple(extension_of(path) != extension_of(wanted), image_rank(path), path);
    };
    for (auto [file, end] = files.equal_range(loose_name(wanted)); file != end; ++file)
        if (has_image_extension(file->second) && (!best || order(file->second) < order(*best)) &&
            is_allowed(file->second))
            best = file->second;
    return best;
}

std::string archive_key(const Path& path) {
    return lowercase(path.lexically_normal().string());
}

// Paths compare component by component, so those beneath a folder sort directly after it.
bool contains_any(const Path& folder, const std::set<Path>& paths) {
    const auto next = paths.lower_bound(folder);
    return next != paths.end() && is_within(*next, folder);
}

}  // namespace

ModelFiles::ModelFiles(const Path& model, const ModelAccess& access, Inputs& inputs)
    : model_(model), folder_(model.parent_path()), access_(access), inputs_(inputs) {
    std::ranges::transform(access.asset_roots, access_.asset_roots.begin(), resolved);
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
    if (std::ranges::any_of(access_.asset_roots, contains_file)) return true;
    if (!contains_file(input_root_)) return false;
    if (file.parent_path() == model_folder) return true;
    const bool is_beneath = contains_file(model_folder);
    const Path top = is_beneath ? model_folder : model_folder.parent_path();
    const Path below = file.parent_path().lexically_relative(top);
    if (below.empty()) return false;
    const Path subfolder = *below.begin();
    if (!is_beneath && (kind != Kind::image || lowercase(subfolder.string()) != "textures")) return false;
    return !access_.model_folders || !contains_any(top / subfolder, *access_.model_folders);
}

bool ModelFiles::may_read_any(const std::set<Path>& paths) const {
    std::vector<Path> folders = access_.asset_roots;
    folders.push_back(resolved(folder_));
    folders.push_back(resolve_ignoring_case(folders.back().parent_path(), "textures"));
    return std::ranges::any_of(folders, [&](const Path& folder) { return contains_any(folder, paths); });
}

const ModelFiles::Listing& ModelFiles::listing_of(const Path& folder) const {
    const auto [entry, is_new] = listings_.try_emplace(folder);
    Listing& listing = entry->second;
    if (!is_new) return listing;
    std::error_code error;
    for (const std::string& name : names_in(folder, error)) {
        listing.by_lowercase.try_emplace(lowercase(name), name);
        listing.by_loose_name.emplace(loose_name(name), folder / name);
    }
    return listing;
}

// Resolves `relative` as a case-insensitive file system would.
Path ModelFiles::resolve_ignoring_case(const Path& folder, const Path& relative) const {
    Path path = folder;
    for (const Path& component : relative) {
        if (file_exists(path / component) || folder_exists(path / component)) {
            path /= component;
            continue;
        }
        const auto& names = listing_of(path).by_lowercase;
        const auto match = names.find(lowercase(component.string()));
        if (match == names.end()) return folder / relative;
        path /= match->second;
    }
    return path;
}

// `tintype render chair.obj` writes chair.png, and a model's texture is often named like the model too.
bool ModelFiles::may_be_own_picture(const Path& file) const {
    return archive_members_.empty() && (file.stem() == model_.stem() || file.stem() == access_.input.stem()) &&
           has_own_content(file);
}

void ModelFiles::add_archive(const Path& path, const std::shared_ptr<ZipArchive>& archive) {
    for (const std::string& name : archive->names()) {
        const Path member = path.string() + '/' + name;
        archive_members_.try_emplace(archive_key(member), ArchiveMember{archive, name, member});
        members_by_loose_name_.emplace(loose_name(member), member);
    }
}

const FileData& ModelFiles::read_model_in_archive(const Path& path) {
    model_ = path;
    folder_ = path.parent_path();
    return content_of(path);
}

const FileData& ModelFiles::content_of(const Path& path) {
    if (archive_members_.empty()) return inputs_.read(path);
    ArchiveMember& member = archive_members_.at(archive_key(path));
    if (!member.content) member.content = FileData::of(member.path, member.archive->read(member.name));
    return *member.content;
}

std::optional<Path> ModelFiles::locate(const Path& candidate, Kind kind) const {
    if (!archive_members_.empty()) {
        const auto member = archive_members_.find(archive_key(folder_ / candidate));
        return member != archive_members_.end() ? std::optional(member->second.path) : std::nullopt;
    }
    const Path path = candidate.is_absolute() ? candidate : resolve_ignoring_case(folder_, candidate);
    return file_exists(path) && is_allowed(path, kind) ? std::optional(path) : std::nullopt;
}

std::optional<Path> ModelFiles::locate_similar_image(const Path& candidate) const {
    if (candidate.is_absolute()) return std::nullopt;
    const Path folder = resolve_ignoring_case(folder_, candidate.parent_path());
    if (!is_allowed(folder / candidate.filename(), Kind::image)) return std::nullopt;
    return best_image(listing_of(folder).by_loose_name, candidate, [&](const Path& path) {
        return file_exists(path) && is_allowed(path, Kind::image) && !has_own_content(path);
    });
}

// Sites put a model's files into folders of their own choice.
std::optional<Path> ModelFiles::locate_anywhere_in_archive(const Path& name, Kind kind) const {
    const auto& files = members_by_loose_name_;
    for (auto [file, end] = files.equal_range(loose_name(name)); file != end; ++file)
        if (lowercase(file->second.filename().string()) == lowercase(name.filename().string())) return file->second;
    return kind == Kind::image ? best_image(files, name, [](const Path&) { return true; }) : std::nullopt;
}

std::optional<Path> ModelFiles::search(const std::string& name, Kind kind) const {
    const std::string normalized = normalize_path_text(name);
    if (is_url(normalized)) return std::nullopt;
    std::vector<Path> candidates;
    for (const std::string& spelling : {percent_decoded(normalized), normalized})
        if (spelling.find('\0') == std::string::npos)
            std::ranges::move(candidate_paths(spelling, kind), std::back_inserter(candidates));
    std::optional<Path> last_resort;
    for (const Path& candidate : candidates) {
        std::optional<Path> path = locate(candidate, kind);
        if (path && (kind != Kind::image || !may_be_own_picture(*path))) return path;
        if (!last_resort) last_resort = std::move(path);
    }
    for (const Path& candidate : candidates)
        if (std::optional<Path> path = !archive_members_.empty() ? locate_anywhere_in_archive(candidate, kind)
                                       : kind == Kind::image     ? locate_similar_image(candidate)
                                                                 : std::nullopt)
            return path;
    return last_resort;
}

bool ModelFiles::is_forbidden(const std::string& name, Kind kind) const {
    const std::string normalized = normalize_path_text(name);
    return is_url(normalized) || (archive_members_.empty() && !is_allowed(folder_ / percent_decoded(normalized), kind));
}

// The job must run again once the file is there.
void ModelFiles::note_missing(const std::string& name, Kind kind) {
    if (!archive_members_.empty()) return;
    if (!is_forbidden(name, kind)) inputs_.note_missing(folder_ / percent_decoded(normalize_path_text(name)));
    lookups_.push_back({name, kind, {}, {}});
}

Path ModelFiles::find(const std::string& name, Kind kind) {
    if (const std::optional<Path> path = search(name, kind)) return *path;
    if (is_url(normalize_path_text(name)))
        throw bad_usage(in_quotes(name) + " is a URL, and tintype never opens one", "save the file beside the model");
    if (lowercase(percent_decoded(name)).find("<udim>") != std::string::npos)
        throw bad_usage(in_quotes(name) + " names a set of UDIM tiles, which are not supported",
                        "bake the tiles into one image");
    // The message is the same whether or not the file exists, so that a model cannot probe for files outside.
    if (is_forbidden(name, kind))
        throw bad_usage(in_quotes(name) + " lies outside the folders that this model may read",
                        "put the file beside the model, or allow its folder with --asset-root; a subfolder that holds "
                        "another model of the run is closed too");
    note_missing(name, kind);
    if (valid_utf8(name) != name)
        throw bad_usage("cannot find " + in_quotes(valid_utf8(name)) + ", whose name is not UTF-8",
                        "save the file that names it as UTF-8, or use a name in plain ASCII");
    if (!archive_members_.empty()) throw bad_usage("cannot find " + in_quotes(name) + " in the archive");
    throw bad_usage("cannot find " + in_quotes(name), "put the file beside the model");
}

const FileData* ModelFiles::read_library(const std::string& name, const FilePosition& where) {
    if (!access_.may_lack_materials || has(name, Kind::buffer)) return &read(name, Kind::buffer, where);
    const std::string own = model_.stem().string() + ".mtl";
    const bool has_own = has(own, Kind::buffer);
    if (!has_own && is_forbidden(name, Kind::buffer)) return &read(name, Kind::buffer, where);
    note_missing(name, Kind::buffer);
    if (!has_own) note_missing(own, Kind::buffer);
    warnings_.push_back(
        {.where = where,
         .message = "cannot find " + in_quotes(valid_utf8(name)) +
                    (has_own ? "; took " + in_quotes(own) + " in its place" : "; its faces get the default material"),
         .hint = "put the file beside the model; `test` and `check` fail without it",
         .severity = has_own ? Severity::warning : Severity::serious_warning});
    return has_own ? &read(own, Kind::buffer, where) : nullptr;
}

const FileData& ModelFiles::read(const std::string& name, Kind kind) {
    const Path path = find(name, kind);
    const FileData& content = content_of(path);
    if (archive_members_.empty()) lookups_.push_back({name, kind, path, content.hash});
    bytes_read_ += content.bytes.size();
    if (!names_read_.insert(name).second) return content;
    const auto is_path = [&](const std::string& spelling) {
        return lowercase(absolute_normal(folder_ / spelling).string()) == lowercase(absolute_normal(path).string());
    };
    if (!is_path(normalize_path_text(name)) && !is_path(percent_decoded(normalize_path_text(name))))
        warnings_.push_back(
            warning_at({model_}, fmt::format("took {} in place of {}, which is missing or may not be read",
                                             path.lexically_normal().string(), in_quotes(name))));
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
            if (lookup.path.empty()) {
                note_missing(lookup.name, lookup.kind);
                return !has(lookup.name, lookup.kind);
            }
            return find(lookup.name, lookup.kind) == lookup.path && inputs_.read(lookup.path).hash == lookup.hash;
        });
    } catch (const Failure&) {
        return false;  // The caller imports the model again, which reports the error and its position.
    }
}

}  // namespace tintype
