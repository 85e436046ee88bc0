#include "batch/outputs/ownership.hpp"

#include "base/limits.hpp"
#include "batch/outputs/camera_file.hpp"
#include "image/own_layout.hpp"
#include "image/trailing_note.hpp"

namespace tintype {
namespace {

namespace fs = std::filesystem;

}  // namespace

bool is_written_by_tintype(const Path& file) {
    constexpr std::uint64_t header_bytes = 16 << 20;  // Room for the note of a scene with many files.
    try {
        if (extension_of(file) == ".webp" || extension_of(file) == ".gif")
            return trailing_note(read_file(file, limits::asset_bytes)).has_value();
        const std::string start = read_file_start(file, header_bytes);
        return extension_of(file) == ".json" ? is_camera_file(start) : has_own_layout(start, fs::file_size(file));
    } catch (const Failure&) {
        return false;
    }
}

bool name_is_taken(const Path& path) {
    std::error_code error;
    return fs::exists(fs::symlink_status(path, error));
}

Failure foreign_file_error(const Path& file) {
    return bad_file(file, "tintype did not write this file, or it has been edited since; nothing was overwritten",
                    "write to another folder, or allow it with --overwrite");
}

bool is_read_only(const Path& file) {
    constexpr fs::perms writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    return file_exists(file) && (fs::status(file).permissions() & writable) == fs::perms::none;
}

void refuse_read_only(const Path& file) {
    if (is_read_only(file))
        throw bad_file(file, "this file is read-only; nothing was overwritten",
                       "write to another folder, or allow it with --overwrite");
}

}  // namespace tintype
