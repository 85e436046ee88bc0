#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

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

// Readers see the old file or the new one, never a part. Makes missing folders; throws a machine failure.
void write_file_atomically(const Path& path, std::string_view bytes);
void write_standard_output(std::string_view bytes);

// False, with errno set, unless every byte was written.
bool write_all(int descriptor, std::string_view bytes);

// Absolute, with links resolved as far as the path exists: equal for two spellings of one file.
Path resolved(const Path& path);

// Absolute and normal, with links left alone and no slash at the end.
Path absolute_normal(const Path& path);

// Judged by spelling alone: give both paths in the same form.
bool is_within(const Path& path, const Path& folder);

// In lower case, with the dot.
std::string extension_of(const Path& path);

bool file_exists(const Path& path);
bool folder_exists(const Path& path);

}  // namespace tintype
