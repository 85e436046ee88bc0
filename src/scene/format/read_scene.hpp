#pragma once

#include "scene/scene.hpp"

namespace tintype {

struct ParsedScene {
    Scene scene;
    Diagnostics errors;
    Diagnostics warnings;
    std::vector<FileRef> files;  // Those that the scene names.
    std::vector<FileRef> folders;
    std::vector<std::string> fixed_pointers;  // Pointers to the values that cannot be animated.
};

// `document` has had its `extends` and other changes applied. The scene is of use only when there are no errors.
ParsedScene read_scene(const Json& document);

// Throws bad input with all errors.
Scene read_valid_scene(const Json& document);

// In the order of the file. Throws bad input unless there are none.
void throw_if_any(Diagnostics errors);

// Colours are decoded as they are read, so this must be known first.
Encoding encoding_of(const Json& document);

}  // namespace tintype
