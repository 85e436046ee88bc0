#pragma once

#include "base/inputs.hpp"

#include <optional>
#include <set>

namespace tintype {

// What a run adds to, and takes from, the folders that a model may read.
struct ModelAccess {
    std::vector<Path> asset_roots{};  // Anything beneath these may be read.
    Path input{};                     // The job's file,
    Path input_folder{};              // and the folder of inputs that it was found in, if it was.
};

// Finds and reads the files that a model names. A model is someone else's data, so it may read only beneath its own
// folder, and images also in a folder named "textures" beside that. A model in a folder of inputs reads nothing outside
// that folder.
class ModelFiles {
public:
    enum class Kind { buffer, image };

    // A name that was looked up, and what came of it: a cached model holds while these stay the same.
    struct Lookup {
        std::string name;
        Kind kind;
        Path path;
        std::string hash;
    };

    ModelFiles(const Path& model, const ModelAccess& access, Inputs& inputs);

    // Whether any of these files and folders, which must be resolved, lies where the model may read.
    bool may_read_any(const std::set<Path>& paths) const;

    // Finds the file also when its name has backslashes, another letter case, percent escapes, or the folders of the
    // machine that made the model. Throws bad input without a place: the caller knows it.
    Path find(const std::string& name, Kind kind) const;
    bool has(const std::string& name, Kind kind) const { return search(name, kind).has_value(); }
    const FileData& read(const std::string& name, Kind kind);
    const FileData& read(const std::string& name, Kind kind, const FilePosition& where);  // Fails at that place.

    const std::vector<Lookup>& lookups() const { return lookups_; }
    // One for each file that was read in place of a missing one.
    const Diagnostics& warnings() const { return warnings_; }
    bool still_hold(const std::vector<Lookup>& lookups);
    std::size_t bytes_read() const { return bytes_read_; }

private:
    std::optional<Path> search(const std::string& name, Kind kind) const;
    bool is_allowed(const Path& path, Kind kind) const;

    Path model_;
    Path folder_;
    Path input_root_;  // Resolved. Empty if there is none.
    std::vector<Path> asset_roots_;
    Inputs& inputs_;
    std::vector<Lookup> lookups_;
    Diagnostics warnings_;
    std::size_t bytes_read_ = 0;
};

}  // namespace tintype
