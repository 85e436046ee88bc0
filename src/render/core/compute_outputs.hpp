#pragma once

#include "gl/draw.hpp"

namespace tintype {

// What the scene's compute shaders have written, by the name that refers to it: "@compute:NAME".
struct ComputeOutputs {
    std::map<std::string, gl::Texture> textures{};
    std::map<std::string, gl::Attribute> buffers{};
};

}  // namespace tintype
