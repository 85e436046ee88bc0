#pragma once

#include "base/json.hpp"

#include <map>

namespace tintype {

// The bytes of a file, or of a part of one, such as an image inside a model.
struct FileData {
    std::string name{};  // The name shown in messages.
    std::string_view bytes{};
    std::string hash{};
    std::shared_ptr<const std::string> owner{};

    static FileData of(std::string name, std::string bytes);
    FileData part(std::string part_name, std::string_view part_bytes) const;
};

// A file path from a scene, with the location of the JSON value that names it.
struct FileRef {
    Path path{};  // Relative to the working folder, or absolute.
    Origin origin{};
    std::string pointer{};

    bool empty() const { return path.empty(); }

    // Runs `work`. A failure that has no line number of its own is reported where the scene names this file.
    decltype(auto) with_error_location(const auto& work) const {
        try {
            return work();
        } catch (const Failure& failure) {
            throw with_location(failure);
        }
    }

private:
    Failure with_location(const Failure& failure) const;
};

// Reads each of a job's files once and records its hash. Goldens, --resume, --depfile and --watch use this record.
class Inputs {
public:
    const FileData& read(const Path& path);
    const FileData& read(const FileRef& file);

    // Frees the file's bytes, which must no longer be referenced, and keeps its hash.
    void release(const Path& path) { contents_.erase(std::filesystem::absolute(path)); }

    // Records a file that was read without this class.
    void record(const Path& path, std::string hash);

    // Records a file that the job looked for, and did without.
    void note_missing(const Path& path);

    // A hash of every call of read() and note_missing() so far, in order. A job asks for its files in an order that its
    // scene decides, so each file is tied to the place that named it. Moving the files together changes nothing.
    const std::string& history() const { return history_; }

    // Content hashes by absolute path. A file that could not be read has an empty hash.
    const std::map<Path, std::string>& hashes() const { return hashes_; }

private:
    void add_to_history(const Path& file, const std::string& hash);

    std::map<Path, FileData> contents_;
    std::map<Path, std::string> hashes_;
    std::map<Path, std::size_t>
        numbers_;  // In the order of first use. They tell equal files in different folders apart.
    std::string history_;
};

}  // namespace tintype
