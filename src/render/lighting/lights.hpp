#pragma once

#include "render/shader_options.hpp"
#include "scene/light.hpp"

namespace tintype {

// A light that is not ambient, as it shines in one sample.
struct LightInstance {
    Light light;
    bool is_sun = false;            // The environment's.
    glm::ivec2 shadow_records{-1};  // For opaque surfaces, and for others.

    // Its position, or with w = 0 the direction toward it.
    glm::dvec4 homogeneous_position() const;
    bool has_range() const { return light.positioned() != nullptr && light.positioned()->range; }
};

// What shaders/lighting/lights.glsl needs. Positions are measured from `origin`.
void add_lights(ShaderOptions& options, std::vector<LightInstance> lights, glm::dvec3 origin);

}  // namespace tintype
