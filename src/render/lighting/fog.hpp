#pragma once

#include "render/recipe.hpp"
#include "scene/fog.hpp"

namespace tintype {

// What shaders/outputs/fogged.glsl needs.
void add_fog(Recipe& recipe, const std::optional<Fog>& fog);

}  // namespace tintype
