#include "batch/outputs/ownership.hpp"

#include "base/limits.hpp"
#include "batch/outputs/camera_file.hpp"
#include "image/own_layout.hpp"

namespace tintype {
namespace {

namespace fs = std::filesystem;

}  // namespace

bool is_written_by_tintype(const Path& file) {
    if (extension_of(file) != ".json") return is_own_image(file);
    try {
        return is_camera_file(read_file(file, limits::scene_bytes));
    } catch (const Failure&) {
        return false;
    }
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
