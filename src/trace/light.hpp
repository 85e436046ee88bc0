#pragma once

#include "scene/light.hpp"
#include "trace/math.hpp"

namespace tintype::trace {

// A directional light is a sphere that lies very far away.
enum class LightKind { sphere, rectangle, triangle };

// Something that rays are aimed at, or one for each lane.
template <class Float, class Int, class Vec3, class Vec4>
struct LightOf {
    enum Flag : std::uint32_t {
        casts_shadows = 1,
        is_hit_by_paths = 2,
        varies = 4,        // A triangle's `strength` is then only its mean.
        first_relief = 8,  // This bit or a later one tells where a fragment holds its shadow within a parallax map.
    };

    Vec3 position;  // A sphere's centre, or else a corner.
    Vec3 strength;  // A sphere's intensity, or else the radiance.
    Int flags;

    Float radius;
    Vec4 cone;  // These two are as in shaders/lighting/lights.glsl.
    Float inverse_square_range;

    Vec3 edge1, edge2;
    Float front;  // 1 if it shines along their cross product, -1 if against it, and 0 for both.

    // A triangle may be a scaled part of a mesh's. This has the weights of its first corner there, and the scale.
    Vec3 part;
    Int instance, triangle;
};
using Light = LightOf<float, std::uint32_t, glm::vec3, glm::vec4>;

constexpr double far_away = 1e12;  // Metres. Its square still fits a float.

// Of any type but ambient. Positions are measured from `origin`.
Light make_light(const tintype::Light& source, glm::dvec3 origin);

}  // namespace tintype::trace
