#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tintype {

using Path = std::filesystem::path;

// A file descriptor that closes itself.
class FileDescriptor {
public:
    explicit FileDescriptor(int number = -1) : number_(number) {}
    FileDescriptor(FileDescriptor&& other) noexcept : number_(other.release()) {}
    FileDescriptor& operator=(FileDescriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~FileDescriptor();

    int number() const { return number_; }
    int release();

private:
    int number_;
};

// Both throw bad input that names the file. `limit` is in bytes.
std::string read_file(const Path& path, std::uint64_t limit);
std::string read_standard_input(std::uint64_t limit);

// At most `count` bytes from the start of the file.
std::string read_file_start(const Path& path, std::uint64_t count);

// Readers see the old file or the new one, never a partial one. Creates missing folders. Throws a machine failure.
void write_file_atomically(const Path& path, std::string_view bytes);
void write_standard_output(std::string_view bytes);

// Returns false, with errno set, unless every byte was written.
bool write_all(int descriptor, std::string_view bytes);

// The absolute path, with symbolic links resolved as far as it exists. Two paths to one file give the same result.
Path resolved(const Path& path);

// The absolute, lexically normal path, with symbolic links left alone and no trailing slash.
Path absolute_normal(const Path& path);

// A purely lexical test, so give both paths in the same form, such as both resolved().
bool is_within(const Path& path, const Path& folder);

// In lower case, with the dot.
std::string extension_of(const Path& path);

bool file_exists(const Path& path);
bool folder_exists(const Path& path);

// The names of a folder's entries, as far as it can be read.
std::set<std::string> names_in(const Path& folder, std::error_code& error);

}  // namespace tintype
