#pragma once

#include "batch/jobs/job.hpp"
#include "scene/format/document.hpp"
#include "scene/format/read_scene.hpp"
#include "world/import/common/model_files.hpp"

namespace tintype {

// By its extension.
bool is_scene_file(const Path& path);
bool is_input_file(const Path& path);

// A scene file, standard input, or the scene that a bare model or shader stands for. Throws bad input.
Document open_document(const Path& input, const SceneOptions& options, Inputs& inputs);

// Keeps the last input's document for the rest of the run, so that its variants and frames do not each parse it again.
class DocumentCache {
public:
    // As open_document().
    const Document& open(const Path& input, const SceneOptions& options, Inputs& inputs);

private:
    std::optional<Path> input_;
    Document document_;
    std::map<Path, std::string> hashes_;  // Of the files that it was made from.
};

// A job's scene: valid, with every change applied, and with all the files that it names read.
struct JobScene {
    Json json;
    std::shared_ptr<const Scene> scene;
    Diagnostics warnings;
    std::vector<FileRef> files;
    std::vector<FileRef> folders;
    std::vector<Path> documents;  // The JSON files that it was made from.

    // Of what the scene means: its comments, spacing, order of keys and folder do not count.
    std::string hash() const;

    // As JSON that means the same from `folder`, or else from the working folder.
    Json relocated_json(const Path& folder = {}) const;
};

// Throws bad input with all that is wrong.
JobScene load_scene(const Job& job, const SceneOptions& options, DocumentCache& documents, Inputs& inputs);

// The job's scene as far as it can be read, with its errors. No file but the documents is opened.
ParsedScene read_job_scene(const Job& job, const SceneOptions& options, DocumentCache& documents, Inputs& inputs,
                           Json& json);

ModelAccess model_access(const Job& job, const SceneOptions& options);

// A hash of a scene or of a file that one extends. Comments, spacing, the order of keys and `test` do not count.
std::string canonical_hash(Json scene);

// Changes with tintype's version, the scene, or any file in `inputs`. Outputs keep it, for --resume.
std::string fingerprint(const JobScene& scene, const Inputs& inputs);

}  // namespace tintype
