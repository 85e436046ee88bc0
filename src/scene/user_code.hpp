#pragma once

#include "scene/scene.hpp"

namespace tintype {

// One place where a scene runs GLSL of the user's: a material, its hooks, a pass, an effect or an entry of `compute`.
struct UserCode {
    const ShaderInputs& inputs;
    std::vector<ShaderSource> sources{};
    std::vector<const Texture*> textures{};
};

// A material that several objects share is listed once.
std::vector<UserCode> user_code_of(const Scene& scene);

}  // namespace tintype
