#pragma once

#include "batch/jobs/job.hpp"
#include "render/core/rendering.hpp"
#include "world/world.hpp"

namespace tintype {

// The kind and path of one file that a job writes.
struct OutputTarget {
    using Kind = OutputKind;

    Kind kind;
    Path path;
};

// The data images, by their names on the command line and in file names.
const std::vector<std::pair<std::string, OutputTarget::Kind>>& aov_names();

// By the path's extension. Empty unless a colour image can be written with it.
std::optional<OutputTarget::Kind> color_image_kind(const Path& path);

// All outputs of a job whose colour image goes to `color_path`. Any AOV also adds the camera file.
std::vector<OutputTarget> output_targets(const Path& color_path, const AovKinds& aovs);

RenderRequest request_for(const std::vector<OutputTarget>& targets);

// The target's pixels. Not for the camera file.
AnyImage output_image(const OutputTarget& target, const Rendering& rendering, const World& world);

// The file's bytes, with `note` embedded as metadata. It should hold a blank_mark().
std::string encode_output(const OutputTarget& target, const Rendering& rendering, const World& world,
                          const std::string& note);

std::string non_finite_text(const Rendering& rendering);

}  // namespace tintype
