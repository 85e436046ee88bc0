#include "render/drawable.hpp"

namespace tintype {

Drawable::Drawable(Part drawn, int part_number)
    : part(std::move(drawn)), number(part_number), bounds(part.bounds),
      corner_count(double(part.mesh->corner_count() * part.copy_count())),
      has_faces(part.mesh->topology == Topology::triangles), is_convex(part.mesh->convex && !part.instances),
      casts_shadows(part.object->cast_shadows) {}

int thinnest_axis(const Part& part) {
    glm::dvec3 size = part.mesh->bounds.size();
    for (int axis = 0; axis < 3; ++axis) size[axis] *= glm::length(part.transform[axis]);
    return size.z < std::min(size.x, size.y) ? 2 : size.x < size.y ? 0 : 1;
}

glm::dvec4 Drawable::facing_plane(const glm::dvec4& viewer) const {
    const int axis = thinnest_axis(part);
    glm::dvec3 normal = glm::normalize(normal_matrix(part.transform)[axis] + 1e-300);
    const glm::dvec3 middle = transformed(part.transform, part.mesh->bounds.centre());
    if (glm::dot(normal, glm::dvec3(viewer) - middle * viewer.w) < 0) normal = -normal;
    const double half_thickness =
        std::abs(glm::dot(normal, glm::dvec3(part.transform[axis]))) * part.mesh->bounds.size()[axis] / 2;
    return {normal, -glm::dot(normal, middle) - half_thickness};
}

}  // namespace tintype
