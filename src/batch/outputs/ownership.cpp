#include "batch/outputs/ownership.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "image/mark.hpp"

#include <fcntl.h>

namespace tintype {
namespace {

namespace fs = std::filesystem;

std::string list_entry(const std::string& label, std::string_view bytes, const Path& name) {
    return label + content_hash(bytes) + ' ' + name.string() + '\0';
}

std::string read_list(const Path& folder) {
    return file_exists(folder / list_name) ? read_file(folder / list_name, limits::results_bytes) : "";
}

bool is_listed(const Path& file, std::string_view bytes, const std::string& label) {
    return read_list(file.parent_path()).find(list_entry(label, bytes, file.filename())) != std::string::npos;
}

}  // namespace

bool is_written_by_tintype(const Path& file, const std::string& label) {
    if (label.empty() && has_own_content(file)) return true;
    try {
        const std::string bytes = read_file(file, limits::asset_bytes);
        return is_intact(bytes, label) || is_listed(file, bytes, label);
    } catch (const Failure&) {
        return false;
    }
}

void add_to_list(const OutputFile& file, const std::string& label) {
    if (!is_listed(file.path, file.bytes, label)) add_to_list_of(file.path.parent_path(), file, label);
}

void add_to_list_of(const Path& folder, const OutputFile& file, const std::string& label) {
    // Appending is safe beside other runs, as under `make -j`.
    const FileDescriptor list(
        open((folder / list_name).c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666));
    write_all(list.number(), list_entry(label, file.bytes, file.path.lexically_relative(folder)));
}

std::set<std::string> listed_files(const Path& folder, const std::function<bool(const std::string&)>& wants) {
    std::set<std::string> files;
    const Path top = resolved(folder);
    for (const std::string& entry : split(read_list(folder), '\0')) {
        const std::size_t space = entry.find(' ');
        if (space == std::string::npos || !wants(entry.substr(space + 1))) continue;
        const Path path = resolved(folder / entry.substr(space + 1));
        if (is_within(path, top) && file_exists(path) &&
            content_hash(read_file(path, limits::results_bytes)) == entry.substr(0, space))
            files.insert(path);
    }
    return files;
}

void unlist_results(const Path& folder) {
    std::string kept;
    for (const std::string& entry : split(read_list(folder), '\0'))
        if (!entry.empty() && entry.find(' ') != content_hash("").size()) kept += entry + '\0';
    write_file_atomically(folder / list_name, kept);
}

bool name_is_taken(const Path& path) {
    std::error_code error;
    return fs::exists(fs::symlink_status(path, error));
}

bool is_read_only(const Path& file) {
    constexpr fs::perms writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    return file_exists(file) && (fs::status(file).permissions() & writable) == fs::perms::none;
}

}  // namespace tintype
