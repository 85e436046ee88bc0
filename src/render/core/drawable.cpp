#include "render/core/drawable.hpp"

namespace tintype {

Drawable::Drawable(MeshInstance drawn, int instance_number)
    : instance(std::move(drawn)), number(instance_number), bounds(instance.bounds),
      index_count(double(instance.mesh->index_count() * instance.copy_count())),
      has_faces(instance.mesh->topology == Topology::triangles), is_convex(instance.mesh->convex && !instance.copies),
      casts_shadows(instance.object->cast_shadows) {}

int thinnest_axis(const MeshInstance& instance) {
    glm::dvec3 size = instance.mesh->bounds.size();
    for (int axis = 0; axis < 3; ++axis) size[axis] *= glm::length(instance.transform[axis]);
    return size.z < std::min(size.x, size.y) ? 2 : size.x < size.y ? 0 : 1;
}

glm::dvec4 Drawable::facing_plane(const glm::dvec4& viewer) const {
    const int axis = thinnest_axis(instance);
    glm::dvec3 normal = glm::normalize(normal_matrix(instance.transform)[axis] + 1e-300);
    const glm::dvec3 middle = transform_point(instance.transform, instance.mesh->bounds.centre());
    if (glm::dot(normal, glm::dvec3(viewer) - middle * viewer.w) < 0) normal = -normal;
    const double half_thickness =
        std::abs(glm::dot(normal, glm::dvec3(instance.transform[axis]))) * instance.mesh->bounds.size()[axis] / 2;
    return {normal, -glm::dot(normal, middle) - half_thickness};
}

}  // namespace tintype
