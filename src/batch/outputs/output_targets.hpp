#pragma once

#include "render/core/rendering.hpp"
#include "world/world.hpp"

namespace tintype {

// One of the files that a job makes.
struct OutputTarget {
    enum class Kind { png, jpeg, exr, depth, normal, id, camera };

    Kind kind;
    Path path;
};

using AovKinds = std::vector<OutputTarget::Kind>;  // Some of depth, normal and id.

// By its extension.
std::optional<OutputTarget::Kind> color_image_kind(const Path& path);

// The files of a job whose picture goes to `picture`. Data images bring the camera file with them.
std::vector<OutputTarget> output_targets(const Path& color_path, const AovKinds& aovs);

RenderRequest request_for(const std::vector<OutputTarget>& targets);

// What the file holds, unless it is the camera's.
AnyImage output_image(const OutputTarget& target, const Rendering& rendering, const World& world);

// The file's bytes, with `note` kept inside.
std::string encode_output(const OutputTarget& target, const Rendering& rendering, const World& world,
                          const std::string& note);

// The note in such a file, if it is whole.
std::optional<std::string> read_note(const OutputTarget& target, std::string_view bytes);

// Whether the file that is there now is whole, and has this note.
bool is_up_to_date(const OutputTarget& target, const std::string& note);

std::string non_finite_text(const Rendering& rendering);

}  // namespace tintype
