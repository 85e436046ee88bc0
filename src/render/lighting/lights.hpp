#pragma once

#include "render/recipe.hpp"
#include "scene/light.hpp"

namespace tintype {

// What shaders/lighting/lights.glsl needs, and the ambient lights' sum. Positions are measured from `origin`.
void add_lights(Recipe& recipe, const std::vector<Light>& lights, glm::dvec3 origin);

}  // namespace tintype
