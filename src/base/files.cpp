#include "base/files.hpp"

#include "base/diagnostics.hpp"
#include "base/overlay.hpp"
#include "base/text.hpp"
#include "base/tuning.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <utility>

namespace tintype {
namespace {

namespace fs = std::filesystem;

std::string last_error() {
    return std::generic_category().message(errno);
}

Failure too_large(const std::string& name, std::uint64_t limit) {
    return bad_file(name, fmt::format("the file is larger than the limit of {} MiB", limit >> 20));
}

// Stops at the end of the file or after `count` bytes.
std::string read_up_to(int descriptor, std::uint64_t count, std::uint64_t expected, const std::string& name) {
    std::string bytes;
    resize_large(bytes, std::min(count, expected));
    std::size_t filled = 0;
    while (filled < count) {
        if (filled == bytes.size()) bytes.resize(std::min<std::uint64_t>(count, 2 * filled + 1));
        const ssize_t got = read(descriptor, bytes.data() + filled, bytes.size() - filled);
        if (got == 0) break;
        if (got < 0 && errno != EINTR) throw bad_file(name, "cannot read: " + last_error());
        filled += std::max<ssize_t>(got, 0);
    }
    bytes.resize(filled);
    return bytes;
}

std::string similar_file_hint(const Path& path) {
    constexpr std::size_t max_entries = 5000;
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", error), end;
         entry != end && names.size() < max_entries; entry.increment(error))
        names.push_back(entry->path().filename());
    std::sort(names.begin(), names.end());
    const std::string best = closest_word(path.filename().string(), names);
    return best.empty() || best == path.filename() ? "" : "did you mean " + in_quotes(best) + '?';
}

struct OpenFile {
    FileDescriptor descriptor;
    std::uint64_t size;
};

OpenFile open_regular_file(const Path& path, const Path& on_disk) {
    // O_NONBLOCK, or opening a pipe would wait for a writer.
    FileDescriptor descriptor(open(on_disk.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status {};
    if (descriptor.number() < 0 || fstat(descriptor.number(), &status) != 0) {
        const bool missing = errno == ENOENT;
        const std::string reason = last_error();
        throw bad_file(path, "cannot read: " + reason, missing ? similar_file_hint(path) : "");
    }
    if (!S_ISREG(status.st_mode))
        throw bad_file(path, S_ISDIR(status.st_mode) ? "is a folder, not a file" : "is not a regular file");
    return {std::move(descriptor), static_cast<std::uint64_t>(status.st_size)};
}

std::string read_start(const Path& path, std::uint64_t count, std::uint64_t limit) {
    const auto [overlay, place, kind] = find_in_overlay(path);
    if (kind == Overlay::Kind::as_on_disk) {
        const OpenFile file = open_regular_file(path, place);
        if (file.size > limit) throw too_large(path, limit);
        return read_up_to(file.descriptor.number(), std::min(count, file.size), file.size, path);
    }
    if (kind != Overlay::Kind::file) throw bad_file(path, "cannot read: there is no such file");
    std::string bytes = overlay->read(place);
    if (bytes.size() > limit) throw too_large(path, limit);
    bytes.resize(std::min<std::uint64_t>(count, bytes.size()));
    return bytes;
}

bool has_type(const Path& path, fs::file_type type, Overlay::Kind kind) {
    const OverlaidPath found = find_in_overlay(path);
    std::error_code error;
    return found.kind == Overlay::Kind::as_on_disk ? fs::status(found.path, error).type() == type : found.kind == kind;
}

Failure write_failure(const std::string& name, const std::string& reason) {
    return {Status::machine_failed, {{.where = {name}, .message = "cannot write: " + reason}}};
}

}  // namespace

FileDescriptor::~FileDescriptor() {
    if (number_ >= 0) close(number_);
}

int FileDescriptor::release() {
    return std::exchange(number_, -1);
}

std::string read_file(const Path& path, std::uint64_t limit) {
    return read_start(path, limit, limit);
}

std::string read_file_start(const Path& path, std::uint64_t count) {
    return read_start(path, count, std::numeric_limits<std::uint64_t>::max());
}

std::string read_standard_input(std::uint64_t limit) {
    std::string bytes = read_up_to(STDIN_FILENO, limit + 1, 1 << 16, "<stdin>");
    if (bytes.size() > limit) throw too_large("<stdin>", limit);
    return bytes;
}

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
    return true;
}

void write_standard_output(std::string_view bytes) {
    if (!write_all(STDOUT_FILENO, bytes)) throw write_failure("<stdout>", last_error());
}

void write_file_atomically(const Path& path, std::string_view bytes) {
    const Path target = resolved(path);  // Write through a link rather than replace it.
    std::error_code error;
    fs::create_directories(target.parent_path(), error);
    if (error) throw write_failure(path, error.message());

    struct stat old {};
    const bool replaces = stat(target.c_str(), &old) == 0;
    if (replaces && !S_ISREG(old.st_mode))
        throw write_failure(path, S_ISDIR(old.st_mode) ? "a folder has that name" : "it is not a regular file");

    // The name is random, because machines that share a folder can have equal process ids.
    std::random_device random;
    const Path temporary = target.parent_path() / fmt::format(".tintype-{:08x}{:08x}.tmp", random(), random());
    FileDescriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file.number() < 0) throw write_failure(path, last_error());
    if (replaces) fchmod(file.number(), old.st_mode & 0777);
    if (!write_all(file.number(), bytes) || close(file.release()) != 0 ||
        rename(temporary.c_str(), target.c_str()) != 0) {
        const std::string reason = last_error();
        unlink(temporary.c_str());
        throw write_failure(path, reason);
    }
}

Path absolute_normal(const Path& path) {
    const Path normal = fs::absolute(path.empty() ? "." : path).lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

Path resolved(const Path& path) {
    if (const OverlaidPath found = find_in_overlay(path); found.overlay != nullptr) return found.path;
    std::error_code error;
    const Path canonical = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path), error);
    return absolute_normal(error ? path : canonical);
}

bool is_within(const Path& path, const Path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

std::string extension_of(const Path& path) {
    return lowercase(path.extension().string());
}

bool file_exists(const Path& path) {
    return has_type(path, fs::file_type::regular, Overlay::Kind::file);
}

bool folder_exists(const Path& path) {
    return has_type(path, fs::file_type::directory, Overlay::Kind::folder);
}

std::set<std::string> names_in(const Path& folder, std::error_code& error) {
    const auto [overlay, place, kind] = find_in_overlay(folder.empty() ? "." : folder);
    std::set<std::string> names;
    for (fs::directory_iterator entry(place, error), end; !error && entry != end; entry.increment(error))
        names.insert(entry->path().filename());
    if (overlay == nullptr) return names;
    if (kind == Overlay::Kind::folder) error.clear();
    const Path& top = place;
    Overlay& other = *overlay;
    std::erase_if(names, [&](const std::string& name) { return other.kind_of(top / name) == Overlay::Kind::absent; });
    for (std::string& name : other.names_in(top)) names.insert(std::move(name));
    return names;
}

}  // namespace tintype
