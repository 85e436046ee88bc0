#pragma once

#include "scene/scene.hpp"

namespace tintype {

// One place where a scene runs GLSL of the user's: a material, its hooks, a pass, an effect or an entry of `compute`.
struct UserCode {
    const ShaderInputs& inputs;
    std::vector<ShaderSource> sources{};
    std::vector<const Texture*> textures{};
};

// Each of `materials` is listed once. By default they are those that the scene's objects state.
std::vector<UserCode> user_code_of(const Scene& scene, std::optional<std::vector<const Material*>> materials = {});

}  // namespace tintype
