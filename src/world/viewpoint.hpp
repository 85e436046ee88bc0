#pragma once

#include "world/snapshot.hpp"

namespace tintype {

// A camera's transform and frustum. Eye space looks along -Z, with +Y up.
struct Viewpoint {
    glm::dmat4 to_world{1};
    bool orthographic = false;
    // The image's bottom left and top right in eye space: at a distance of 1, unless orthographic.
    glm::dvec2 low{-1};
    glm::dvec2 high{1};
    std::optional<double> near{};  // The clip planes, if the scene gives them.
    std::optional<double> far{};
    double focus_distance = 1;

    glm::dvec3 position() const { return to_world[3]; }
    glm::dvec3 forward() const { return -glm::dvec3(to_world[2]); }
    glm::dmat4 from_world() const;

    // The frustum of a part of the image. Both corners run from 0 to 1, from the bottom left.
    Viewpoint cropped(glm::dvec2 from, glm::dvec2 to) const;

    // Moves the eye sideways, with an off-axis frustum that keeps the plane of focus fixed.
    Viewpoint shifted(glm::dvec2 offset) const;

    // What a mirror in this plane shows.
    Viewpoint mirrored(const glm::dvec4& plane) const;

    // The frustum's planes in world space, facing inward: left, right, bottom, top, near and far.
    std::array<glm::dvec4, 6> planes() const;
};

bool is_outside(const Bounds& bounds, const glm::dvec4& plane);
bool is_outside(const Bounds& bounds, std::span<const glm::dvec4> planes);

// The matrix from eye to world space. If `up` is parallel to `forward`, -Z or +Y is used instead.
glm::dmat4 looking_along(glm::dvec3 position, glm::dvec3 forward, glm::dvec3 up);

// The near and far distances that enclose all visible boxes, unless the scene gives them. With the eye inside a box,
// the near plane lies at `inside_share` of that box's size.
glm::dvec2 depth_range(const Viewpoint& viewpoint, std::span<const Bounds> boxes, double inside_share);

// What OpenGL stores in one face of a cube map that is centred on `position`.
Viewpoint cube_map_face(glm::dvec3 position, int face);

// In the order of OpenGL's cube faces, as seen from the inside.
std::array<Viewpoint, 6> cube_faces(const Viewpoint& centre);

}  // namespace tintype
