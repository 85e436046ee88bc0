#pragma once

#include "render/core/shader_options.hpp"
#include "render/core/view.hpp"
#include "scene/light.hpp"

namespace tintype {

// A light that is not ambient, as one sample sees it.
struct LightInstance {
    Light light;
    bool is_sun = false;            // It was extracted from the environment.
    glm::ivec2 shadow_records{-1};  // Where its shadow's records start: x for opaque surfaces, y for all others.
    glm::dvec3 shadow_offset{0};    // How far jitter() has moved an area light. Only its shadow follows.

    glm::dvec4 homogeneous_position() const { return light.emitter().homogeneous_position(); }
    bool has_range() const { return light.emitter().range.has_value(); }
    bool has_soft_shadow() const { return light.has_soft_shadow() && !is_sun; }

    // Moves the light to one point of its rectangle, or of its disc that faces `subject`. `point` lies in the unit
    // disc.
    void jitter(glm::dvec2 point, glm::dvec3 subject);
};

// Moves each light that casts a soft shadow to its place for this sample.
void jitter_lights(std::vector<LightInstance>& lights, const Sample& sample, glm::dvec3 subject);

// Whether the light goes into lightmaps, instead of being evaluated at each pixel.
bool is_baked(const Light& light);

// What shaders/lighting/lights.glsl needs. Positions are measured from `origin`.
void add_lights(ShaderOptions& options, std::vector<LightInstance> lights, glm::dvec3 origin);

}  // namespace tintype
