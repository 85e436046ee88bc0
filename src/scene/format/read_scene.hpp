#pragma once

#include "scene/scene.hpp"

namespace tintype {

struct ParsedScene {
    Scene scene;
    Diagnostics errors;
    Diagnostics warnings;
    std::vector<FileRef> files;  // The files that the scene names.
    std::vector<FileRef> folders;
    std::vector<std::string> fixed_pointers;  // Pointers to the values that cannot be animated.
};

// `document` must already have its `extends` and other changes applied. The scene is valid only if there are no errors.
ParsedScene read_scene(const Json& document);

// Throws bad input with all errors.
Scene read_valid_scene(const Json& document);

// Throws bad input with the errors, sorted by file and line, if there are any.
void throw_if_any(Diagnostics errors);

// The scene's `image.encoding`. Colours are decoded as they are read, so it is needed before the rest is parsed.
Encoding encoding_of(const Json& document);

}  // namespace tintype
