#pragma once

#include "base/json.hpp"

#include <map>

namespace tintype {

// The bytes of a file, or of a part of one, such as an image inside a model.
struct FileData {
    std::string name{};  // As messages show it.
    std::string_view bytes{};
    std::string hash{};
    std::shared_ptr<const std::string> owner{};

    static FileData of(std::string name, std::string bytes);
    FileData part(std::string part_name, std::string_view part_bytes) const;
};

// A path as a scene gives it.
struct FileRef {
    Path path{};  // Relative to the working folder, or absolute.
    Origin origin{};
    std::string pointer{};

    bool empty() const { return path.empty(); }

    // Runs `work`. A failure that has no line of its own is told at the place that names this file.
    decltype(auto) blaming(const auto& work) const {
        try {
            return work();
        } catch (const Failure& failure) {
            throw with_location(failure);
        }
    }

private:
    Failure with_location(const Failure& failure) const;
};

// Reads a job's files, each once, and remembers them: goldens, --resume, --depfile and --watch rest on this record.
class Inputs {
public:
    const FileData& read(const Path& path);
    const FileData& read(const FileRef& file);

    // Frees the bytes, to which no reference may be left, and keeps the record.
    void release(const Path& path) { contents_.erase(std::filesystem::absolute(path)); }

    // For a file that was read elsewhere.
    void record(const Path& path, std::string hash);

    // By absolute path. A file that could not be read has an empty hash.
    const std::map<Path, std::string>& hashes() const { return hashes_; }

private:
    std::map<Path, FileData> contents_;
    std::map<Path, std::string> hashes_;
};

}  // namespace tintype
