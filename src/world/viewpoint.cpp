#include "world/viewpoint.hpp"

#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>

namespace tintype {

glm::dmat4 Viewpoint::from_world() const {
    return glm::affineInverse(to_world);
}

Viewpoint Viewpoint::cropped(glm::dvec2 from, glm::dvec2 to) const {
    Viewpoint part = *this;
    part.low = glm::mix(low, high, from);
    part.high = glm::mix(low, high, to);
    return part;
}

Viewpoint Viewpoint::shifted(glm::dvec2 offset) const {
    Viewpoint moved = *this;
    moved.to_world[3] = to_world * glm::dvec4(offset, 0, 1);
    moved.low -= offset / focus_distance;
    moved.high -= offset / focus_distance;
    return moved;
}

Viewpoint Viewpoint::mirrored(const glm::dvec4& plane) const {
    Viewpoint image = *this;
    image.to_world = (glm::dmat4(1) - 2.0 * glm::outerProduct(glm::dvec4(glm::dvec3(plane), 0), plane)) * to_world;
    return image;
}

std::array<glm::dvec4, 6> Viewpoint::planes() const {
    const auto side = [&](double x, double y, double edge) {
        return orthographic ? glm::dvec4(x, y, 0, -edge) : glm::dvec4(x, y, edge, 0);
    };
    std::array result{side(1, 0, low.x),
                      side(-1, 0, -high.x),
                      side(0, 1, low.y),
                      side(0, -1, -high.y),
                      glm::dvec4(0, 0, -1, -near.value_or(0)),
                      far ? glm::dvec4(0, 0, 1, *far) : glm::dvec4(0, 0, 0, 1)};
    const glm::dmat4 to_eye = from_world();
    for (glm::dvec4& plane : result) plane = plane * to_eye;
    return result;
}

bool is_outside(const Bounds& bounds, const glm::dvec4& plane) {
    const glm::dvec3 innermost = glm::mix(bounds.low, bounds.high, glm::greaterThan(glm::dvec3(plane), glm::dvec3(0)));
    return glm::dot(plane, glm::dvec4(innermost, 1)) < 0;
}

bool is_outside(const Bounds& bounds, std::span<const glm::dvec4> planes) {
    return std::ranges::any_of(planes, [&](const glm::dvec4& plane) { return is_outside(bounds, plane); });
}

glm::dmat4 looking_along(glm::dvec3 position, glm::dvec3 forward, glm::dvec3 up) {
    const glm::dvec3 back = -glm::normalize(forward);
    glm::dvec3 right(0);
    for (const glm::dvec3& candidate : {glm::normalize(up), glm::dvec3(0, 0, back.y > 0 ? -1 : 1), glm::dvec3(0, 1, 0)})
        if (glm::length(right) < 1e-9) right = glm::cross(candidate, back);
    right = glm::normalize(right);
    return {glm::dvec4(right, 0), glm::dvec4(glm::cross(back, right), 0), glm::dvec4(back, 0), glm::dvec4(position, 1)};
}

glm::dvec2 depth_range(const Viewpoint& viewpoint, std::span<const Bounds> boxes, double inside_share) {
    const glm::dmat4 to_eye = viewpoint.from_world();
    const auto planes = viewpoint.planes();
    const glm::dvec3 eye = viewpoint.position();
    const double corner_slant = glm::length(glm::dvec3(glm::max(-viewpoint.low, viewpoint.high), 1));

    double near = std::numeric_limits<double>::infinity();
    double far = 0;
    for (const Bounds& box : boxes) {
        if (is_outside(box, planes)) continue;
        const Bounds seen = box.transformed_by(to_eye);
        const double gap = glm::distance(eye, glm::clamp(eye, box.low, box.high));
        // With the camera inside a box, the nearest surface is unknown, so it is estimated from the box's size.
        near = std::min(near, std::max({-seen.high.z, gap / corner_slant, inside_share * box.diagonal()}));
        far = std::max(far, -seen.low.z);
    }
    if (far <= 0) near = far = std::max(viewpoint.near.value_or(1), 1.0);
    near = viewpoint.near.value_or(viewpoint.orthographic ? 0 : std::max(near / 2, far * 1e-15));
    far = viewpoint.far.value_or(2 * std::max(far, std::abs(near)));
    return {viewpoint.near ? near : std::min(near, far / 4), far};
}

Viewpoint cube_map_face(glm::dvec3 position, int face) {
    glm::dvec3 forward(0);
    forward[face / 2] = face % 2 == 0 ? 1 : -1;
    return {looking_along(position, forward, face / 2 == 1 ? glm::dvec3(0, 0, forward.y) : glm::dvec3(0, -1, 0))};
}

std::array<Viewpoint, 6> cube_faces(const Viewpoint& centre) {
    std::array<Viewpoint, 6> faces;
    for (int face = 0; face < 6; ++face) {
        glm::dvec3 forward(0);
        forward[face / 2] = face % 2 == 0 ? 1 : -1;
        faces[face] = {.to_world = centre.to_world * looking_along({}, forward, {0, 1, 0}),
                       .near = centre.near,
                       .far = centre.far};
    }
    return faces;
}

}  // namespace tintype
