#pragma once

#include "world/snapshot.hpp"

namespace tintype {

// A camera in its place. Eye space looks along -Z with +Y up.
struct Viewpoint {
    glm::dmat4 to_world{1};
    bool orthographic = false;
    // The image's bottom left and top right in eye space: at a distance of 1, unless orthographic.
    glm::dvec2 low{-1};
    glm::dvec2 high{1};
    std::optional<double> near{};  // As the scene gives them.
    std::optional<double> far{};
    double focus_distance = 1;

    glm::dvec3 position() const { return to_world[3]; }
    glm::dvec3 forward() const { return -glm::dvec3(to_world[2]); }
    glm::dmat4 from_world() const;

    // A part of the image, given as shares of it from the bottom left.
    Viewpoint cropped(glm::dvec2 from, glm::dvec2 to) const;

    // The eye moved within its own plane, while the view of the plane of focus stays the same.
    Viewpoint shifted(glm::dvec2 offset) const;

    // What a mirror in this plane shows.
    Viewpoint mirrored(const glm::dvec4& plane) const;

    // In world space, with the inside positive: left, right, bottom, top, near and far.
    std::array<glm::dvec4, 6> planes() const;
};

bool is_outside(const Bounds& bounds, const glm::dvec4& plane);
bool is_outside(const Bounds& bounds, std::span<const glm::dvec4> planes);

// Eye-to-world. When `up` lies along `forward`, -Z or else +Y takes its place.
glm::dmat4 looking_along(glm::dvec3 position, glm::dvec3 forward, glm::dvec3 up);

// Distances along the view axis between which all visible boxes lie, at any scale; or the scene's `near` and `far`.
// With the eye inside a box, what is nearer than `inside_share` of the box's size is given up.
glm::dvec2 depth_range(const Viewpoint& viewpoint, std::span<const Bounds> boxes, double inside_share);

// In the order of OpenGL's cube faces, as seen from the inside.
std::array<Viewpoint, 6> cube_faces(const Viewpoint& centre);

}  // namespace tintype
