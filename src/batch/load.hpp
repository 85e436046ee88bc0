#pragma once

#include "batch/job.hpp"
#include "scene/document.hpp"

namespace tintype {

// By its extension.
bool is_scene_file(const Path& path);
bool is_input_file(const Path& path);

// A scene file, standard input, or the scene that a bare model or shader stands for. Throws bad input.
Document open_document(const Path& input, const SceneOptions& options, Inputs& inputs);

// A job's scene: valid, with every change applied, and with all the files that it names read.
struct JobScene {
    Json json;
    std::vector<FileRef> files;
    std::vector<FileRef> folders;
    std::vector<Path> documents;  // The JSON files that it was made from.

    // Of what the scene means: its comments, spacing, order of keys and folder do not count.
    std::string hash() const;

    // As JSON that means the same from `folder`, or else from the working folder.
    Json standalone(const Path& folder = {}) const;
};

// Throws bad input with all that is wrong.
JobScene load_scene(const Job& job, const SceneOptions& options, Inputs& inputs);

// Changes with tintype's version, the scene, or any file in `inputs`. Outputs keep it, for --resume.
std::string fingerprint(const JobScene& scene, const Inputs& inputs);

}  // namespace tintype
