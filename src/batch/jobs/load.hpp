#pragma once

#include "batch/jobs/job.hpp"
#include "scene/format/document.hpp"
#include "scene/format/read_scene.hpp"
#include "world/world.hpp"

namespace tintype {

// In degrees. A long lens keeps the near and the far end of a product at nearly one scale.
constexpr double fov_of_views = 18;

// These decide by the file's extension.
bool is_scene_file(const Path& path);
bool is_shader_file(const Path& path);
bool is_input_file(const Path& path);  // Any of those, or a model.
bool is_image_file(const Path& path);  // Also one that cannot be read, so that it is refused and not passed over.

// Loads a scene file or standard input, or builds the scene for a lone model. For a shader it loads only the
// template, which each job completes. Throws bad input.
Document open_document(const Path& input, const SceneOptions& options, Inputs& inputs);

// Caches the last input's document, so that its variants and frames do not each parse it again.
class DocumentCache {
public:
    // See open_document().
    const Document& open(const Path& input, const SceneOptions& options, Inputs& inputs);

private:
    std::optional<Path> input_;
    Path template_;
    Document document_;
    std::map<Path, std::string> hashes_;  // The hashes of the files that `document_` was read from.
};

// A job's scene: valid, with every change applied, and with all the files that it names read.
struct JobScene {
    Json json;
    std::shared_ptr<const Scene> scene;
    Diagnostics warnings;
    std::vector<FileRef> files;
    std::vector<FileRef> folders;
    std::vector<Path> documents;  // The JSON files that it was made from.
    std::optional<RunTimes> run;

    // A hash that ignores the scene's comments, whitespace, key order and folder.
    std::string hash() const;

    // The scene's JSON with its paths made relative to `folder`, or to the working folder by default.
    Json relocated_json(const Path& folder = {}) const;
};

// Throws bad input that lists all errors.
JobScene load_scene(const Job& job, DocumentCache& documents, Inputs& inputs);

// Parses as much of the job's scene as possible, and returns it with its errors. Opens only the JSON documents.
// It sets the `json` and the `run` of `result`.
ParsedScene read_job_scene(const Job& job, DocumentCache& documents, Inputs& inputs, JobScene& result);

ModelAccess model_access(const Job& job);

// Hashes a scene, or a file that a scene extends. Comments, whitespace, key order and `test` are ignored.
std::string canonical_hash(Json scene);

// A hash of tintype's version, the scene and every file that it has read, all in order. Take it before drawing, which
// reads the files again. Outputs embed it, for --resume.
std::string job_key(const JobScene& scene, World& world);

}  // namespace tintype
