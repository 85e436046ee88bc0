#pragma once

#include "base/inputs.hpp"

#include <optional>

namespace tintype {

// The way from a model to the files that it names. A model is someone else's data: it reads buffers only beneath its
// own folder, and images only there or beneath a folder beside it, unless they lie beneath one of the `asset_roots`.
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

    ModelFiles(const Path& model, const std::vector<Path>& asset_roots, Inputs& inputs);

    // Finds the file also when its name has backslashes, another letter case, percent escapes, or the folders of the
    // machine that made the model. Throws bad input without a place: the caller knows it.
    Path find(const std::string& name, Kind kind) const;
    bool has(const std::string& name, Kind kind) const { return search(name, kind).has_value(); }
    const FileData& read(const std::string& name, Kind kind);
    const FileData& read(const std::string& name, Kind kind, const Location& where);  // Fails at that place.

    const std::vector<Lookup>& lookups() const { return lookups_; }
    bool still_hold(const std::vector<Lookup>& lookups);
    std::size_t bytes_read() const { return bytes_read_; }

private:
    std::optional<Path> search(const std::string& name, Kind kind) const;
    bool is_allowed(const Path& path, Kind kind) const;

    Path folder_;
    std::vector<Path> asset_roots_;
    Inputs& inputs_;
    std::vector<Lookup> lookups_;
    std::size_t bytes_read_ = 0;
};

}  // namespace tintype
