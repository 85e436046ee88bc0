#pragma once

#include "scene/light.hpp"
#include "trace/bvh.hpp"

namespace tintype::trace {

struct LightSample {
    glm::vec3 direction{0};  // Toward the light.
    float distance = 0;
    glm::vec3 light{0};  // The radiance over the density.
    float pdf = 0;       // Per steradian. It is 0 for a light without a size.
    glm::vec2 point{0};  // On a flat light, in lengths of its edges.
};

// Something that rays are aimed at. A directional light is a sphere that lies very far away.
struct Light {
    enum class Kind { sphere, rectangle, triangle };

    Kind kind = Kind::sphere;
    glm::vec3 position{0};  // A sphere's centre, or else a corner.
    float radius = 0;
    glm::vec3 edge1{0}, edge2{0};  // A rectangle shines along their cross product.
    // A sphere's intensity, or else the radiance. A triangle's is only an estimate, because a map may vary it.
    glm::vec3 strength{0};
    glm::vec4 cone{0, 0, 0, 1};  // These two are as in shaders/lighting/lights.glsl.
    float inverse_square_range = 0;
    bool casts_shadows = true;
    bool is_hit_by_paths = false;
    int relief_index = -1;  // Where a fragment holds its shadow within a parallax map.
    std::uint32_t instance = 0, triangle = 0;

    // Of any type but ambient. Positions are measured from `origin`.
    static Light of(const tintype::Light& light, glm::dvec3 origin);

    bool is_distant() const;
    bool has_size() const { return kind != Kind::sphere || radius > 0; }

    LightSample sample(glm::vec3 from, glm::vec2 u) const;

    // What a ray finds at a sphere or a rectangle. `light` is then the radiance, and a rectangle has no `pdf`.
    std::optional<LightSample> intersect(const Ray& ray) const;

    // The density with which sample() takes this point of a flat light.
    float flat_pdf(glm::vec3 from, glm::vec3 point) const;
};

}  // namespace tintype::trace
