#pragma once

#include "base/inputs.hpp"
#include "world/import/common/zip_archive.hpp"

#include <optional>
#include <set>

namespace tintype {

// The settings of a run that widen or narrow the set of folders that a model may read.
struct ModelAccess {
    std::vector<Path> asset_roots{};  // Anything beneath these may be read.
    Path input{};                     // The job's input file.
    Path input_folder{};              // The input folder in which that file was found, if any.
    // The resolved folders of all the models that are inputs of the run.
    std::shared_ptr<const std::set<Path>> model_folders{};
    bool may_lack_materials = false;  // Whether an OBJ file is drawn although its library is missing.
    // OBJ, STL and 3MF files may name thousands of parts, which are drawn much faster as a few merged meshes. They are
    // kept apart only where their names matter.
    bool splits_parts = false;
};

// Finds and reads the files that a model refers to. A model is untrusted, so it may read only beneath its own folder,
// plus images in a sibling folder named "textures". A model in an input folder reads nothing outside that folder, and
// none reads within a folder that holds another model of the run, since that may be another person's.
class ModelFiles {
public:
    enum class Kind { buffer, image };

    // A file name and what it resolved to. A cached model is valid while all its lookups give the same results.
    struct Lookup {
        std::string name;
        Kind kind;
        Path path;  // Empty if the model did without the file.
        std::string hash;
    };

    ModelFiles(const Path& model, const ModelAccess& access, Inputs& inputs);

    // Whether the model may read any of these files and folders. The paths must already be resolved.
    bool may_read_any(const std::set<Path>& paths) const;

    // From now on, files are looked up only in the archives that were given, never on the disk. `path` stands for the
    // archive's top folder.
    void add_archive(const Path& path, const std::shared_ptr<ZipArchive>& archive);
    const FileData& read_model_in_archive(const Path& path);

    // Tolerates backslashes, a different letter case, percent escapes, and folders from the machine that made the
    // model. An image may also have another extension, or underscores for spaces. Throws bad input without a file
    // position, which the caller adds.
    Path find(const std::string& name, Kind kind);
    bool has(const std::string& name, Kind kind) const { return search(name, kind).has_value(); }
    const FileData& read(const std::string& name, Kind kind);
    const FileData& read(const std::string& name, Kind kind, const FilePosition& where);  // Errors point at `where`.

    // Like read(), for a material library. If the run allows, a missing one is replaced by that which is named like the
    // model, or else the result is null.
    const FileData* read_library(const std::string& name, const FilePosition& where);

    bool splits_parts() const { return access_.splits_parts; }
    const std::vector<Lookup>& lookups() const { return lookups_; }
    // One warning for each file that was substituted for a missing one.
    const Diagnostics& warnings() const { return warnings_; }
    bool lookups_unchanged(const std::vector<Lookup>& lookups);
    std::size_t bytes_read() const { return bytes_read_; }

private:
    struct ArchiveMember {
        std::shared_ptr<ZipArchive> archive;
        std::string name;
        Path path;
        std::optional<FileData> content{};
    };

    // The entries of a folder on the disk.
    struct Listing {
        std::map<std::string, Path> by_lowercase;  // The first name of each spelling.
        std::multimap<std::string, Path> by_loose_name;
    };

    const Listing& listing_of(const Path& folder) const;
    Path resolve_ignoring_case(const Path& folder, const Path& relative) const;
    bool may_be_own_picture(const Path& file) const;
    std::optional<Path> search(const std::string& name, Kind kind) const;
    std::optional<Path> locate(const Path& candidate, Kind kind) const;
    std::optional<Path> locate_similar_image(const Path& candidate) const;
    std::optional<Path> locate_anywhere_in_archive(const Path& name, Kind kind) const;
    bool is_allowed(const Path& path, Kind kind) const;
    bool is_forbidden(const std::string& name, Kind kind) const;
    const FileData& content_of(const Path& path);
    void note_missing(const std::string& name, Kind kind);

    Path model_;
    Path folder_;
    ModelAccess access_;  // With its asset roots resolved.
    Path input_root_;     // The resolved input folder that confines the model, or empty.
    Inputs& inputs_;
    std::map<std::string, ArchiveMember> archive_members_;  // By their paths in lower case.
    std::multimap<std::string, Path> members_by_loose_name_;
    mutable std::map<Path, Listing> listings_;
    std::vector<Lookup> lookups_;
    std::set<std::string> names_read_;
    Diagnostics warnings_;
    std::size_t bytes_read_ = 0;
};

}  // namespace tintype
