#include "render/geometry/mesh_buffers.hpp"

namespace tintype {
namespace {

template <class Vector>
gl::Attribute attribute_of(const std::vector<Vector>& values, glm::vec4 otherwise) {
    return {.buffer = gl::Buffer::of(values), .components = Vector::length(), .constant = otherwise};
}

gl::Geometry upload_mesh(const Mesh& mesh) {
    gl::Geometry geometry{.primitive = gl::Primitive(int(mesh.topology) - 1),
                          .count = int(mesh.corner_count()),
                          .indices = gl::Buffer::of(mesh.indices),
                          .attributes = {{"a_position", attribute_of(mesh.positions, {})},
                                         {"a_normal", attribute_of(mesh.normals, {0, 0, 1, 1})},
                                         {"a_tangent", attribute_of(mesh.tangents, {1, 0, 0, 1})},
                                         {"a_color", attribute_of(mesh.colors, {1, 1, 1, 1})},
                                         {"a_instance", {}},
                                         {"a_instance_color", {.constant = {1, 1, 1, 1}}}},
                          .stroke = mesh.stroke};
    for (std::size_t set = 0; set < mesh.uvs.size(); ++set)
        geometry.attributes["a_uv" + (set == 0 ? "" : std::to_string(set))] =
            attribute_of(mesh.uvs.at(set), {0, 0, 0, 1});
    return geometry;
}

}  // namespace

std::shared_ptr<const gl::Geometry> MeshStore::get(const Mesh& mesh) {
    std::weak_ptr<const gl::Geometry>& used = in_use_[mesh.key];
    if (const auto* cached = cache_.find(mesh.key)) used = *cached;
    if (auto geometry = used.lock()) return geometry;
    auto geometry = std::make_shared<const gl::Geometry>(upload_mesh(mesh));
    cache_.insert(mesh.key, geometry, mesh.bytes());
    used = geometry;
    return geometry;
}

std::shared_ptr<const gl::Geometry> MeshStore::get(const Part& part) {
    if (!part.instances) return get(*part.mesh);
    auto geometry = std::make_shared<gl::Geometry>(*get(*part.mesh));
    gl::Attribute attribute{
        .buffer = gl::Buffer::of(*part.instances), .stride = sizeof(Instance), .per_instance = true};
    geometry->attributes["a_instance"] = attribute;
    attribute.offset = sizeof(Instance::transform);
    geometry->attributes["a_instance_color"] = attribute;
    geometry->instances = int(part.instances->size());
    return geometry;
}

}  // namespace tintype
