#include "batch/run/watch.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

namespace tintype {
namespace {

using FileStamp = std::array<std::int64_t, 4>;

FileStamp stamp_of(const Path& path) {
    struct stat status {};
    stat(path.c_str(), &status);
    return {std::int64_t(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

std::string hash_or_nothing(const Path& path) {
    try {
        return content_hash(read_file(path, limits::asset_bytes));
    } catch (const Failure&) {
        return {};
    }
}

bool listing_changed(const Selection& selection, const std::vector<InputFile>& listed) {
    try {
        return !std::ranges::equal(find_inputs(selection), listed, {}, &InputFile::path, &InputFile::path);
    } catch (const Failure&) {
        return false;
    }
}

}  // namespace

void wait_for_change(const std::map<Path, std::string>& hashes, const Selection& selection,
                     const std::vector<InputFile>& listed) {
    std::map<Path, FileStamp> stamps;
    for (bool changed = false; !changed;) {
        changed = listing_changed(selection, listed);
        for (const auto& [path, hash] : hashes) {
            const FileStamp stamp = stamp_of(path);
            if (std::exchange(stamps[path], stamp) != stamp || stamp == FileStamp{})
                changed = changed || hash_or_nothing(path) != hash;
        }
        std::this_thread::sleep_for(
            std::chrono::milliseconds(150));  // After a change too, so that the editor can finish.
    }
}

}  // namespace tintype
