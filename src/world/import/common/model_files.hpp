#pragma once

#include "base/inputs.hpp"

#include <optional>
#include <set>

namespace tintype {

// The settings of a run that widen or narrow the set of folders that a model may read.
struct ModelAccess {
    std::vector<Path> asset_roots{};  // Anything beneath these may be read.
    Path input{};                     // The job's input file.
    Path input_folder{};              // The input folder in which that file was found, if any.
};

// Finds and reads the files that a model refers to. A model is untrusted, so it may read only beneath its own folder,
// plus images in a sibling folder named "textures". A model in an input folder reads nothing outside that folder.
class ModelFiles {
public:
    enum class Kind { buffer, image };

    // A file name and what it resolved to. A cached model is valid while all its lookups give the same results.
    struct Lookup {
        std::string name;
        Kind kind;
        Path path;
        std::string hash;
    };

    ModelFiles(const Path& model, const ModelAccess& access, Inputs& inputs);

    // Whether the model may read any of these files and folders. The paths must already be resolved.
    bool may_read_any(const std::set<Path>& paths) const;

    // Tolerates backslashes, a different letter case, percent escapes, and folders from the machine that made the
    // model. Throws bad input without a file position, which the caller adds.
    Path find(const std::string& name, Kind kind) const;
    bool has(const std::string& name, Kind kind) const { return search(name, kind).has_value(); }
    const FileData& read(const std::string& name, Kind kind);
    const FileData& read(const std::string& name, Kind kind, const FilePosition& where);  // Errors point at `where`.

    const std::vector<Lookup>& lookups() const { return lookups_; }
    // One warning for each file that was substituted for a missing one.
    const Diagnostics& warnings() const { return warnings_; }
    bool lookups_unchanged(const std::vector<Lookup>& lookups);
    std::size_t bytes_read() const { return bytes_read_; }

private:
    std::optional<Path> search(const std::string& name, Kind kind) const;
    bool is_allowed(const Path& path, Kind kind) const;

    Path model_;
    Path folder_;
    Path input_root_;  // The resolved input folder that confines the model, or empty.
    std::vector<Path> asset_roots_;
    Inputs& inputs_;
    std::vector<Lookup> lookups_;
    Diagnostics warnings_;
    std::size_t bytes_read_ = 0;
};

}  // namespace tintype
