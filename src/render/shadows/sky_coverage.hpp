#pragma once

#include "render/shadows/map_fitting.hpp"

namespace tintype {

// What the sky's maps look through. Each is a disc, and reaches `reach` metres to either side of the whole's centre.
struct SkyCoverage {
    struct Ball {
        glm::dvec3 centre;
        double radius;
    };

    // A flat, rectangular floor. The maps keep only the farthest caster, and from below that would always be the floor,
    // so there the shader meets it by formula.
    struct Floor {
        const Drawable* drawable;
        glm::dvec4 plane;
        glm::dmat4 to_square;  // x and y from -1 to 1 lie on it.
    };

    Ball whole;
    std::optional<Ball> foreground;  // Small things that the camera sees well get maps of their own.
    std::optional<Floor> floor;
    double reach;
};

SkyCoverage sky_coverage(const RenderScene& render_scene, const ShadowScope& scope);

}  // namespace tintype
