#include "render/core/mesh_cache.hpp"

#include "base/profile.hpp"
#include "world/mesh/adjacency.hpp"

#include <utility>

namespace tintype {
namespace {

template <class Vector>
gl::Attribute attribute_of(const std::vector<Vector>& values, glm::vec4 otherwise) {
    return {.buffer = gl::Buffer::of(values), .components = Vector::length(), .constant = otherwise};
}

}  // namespace

gl::Geometry upload_mesh(const Mesh& mesh) {
    gl::Geometry geometry{.primitive = gl::Primitive(int(mesh.topology) - 1),
                          .count = int(mesh.index_count()),
                          .indices = gl::Buffer::of(mesh.indices),
                          .attributes = {{"a_position", attribute_of(mesh.positions, {})},
                                         {"a_normal", attribute_of(mesh.normals, {0, 0, 1, 1})},
                                         {"a_tangent", attribute_of(mesh.tangents, {1, 0, 0, 1})},
                                         {"a_color", attribute_of(mesh.colors, {1, 1, 1, 1})},
                                         {"a_motion", attribute_of(mesh.motion, {})},
                                         {"a_instance", {}},
                                         {"a_instance_color", {.constant = {1, 1, 1, 1}}}},
                          .line_width = mesh.line_width};
    for (std::size_t set = 0; set < mesh.uvs.size(); ++set)
        geometry.attributes["a_uv" + (set == 0 ? "" : std::to_string(set))] =
            attribute_of(mesh.uvs.at(set), {0, 0, 0, 1});
    geometry.attributes["a_extrusion"] = geometry.attributes["a_normal"];
    geometry.attributes["a_corner_uv"] = geometry.attributes["a_uv"];
    geometry.attributes["a_edge_uvs"] = {};
    return geometry;
}

gl::Geometry upload_seamless(const Mesh& mesh) {
    const IndexList welded = weld_positions(mesh);
    const IndexList neighbours = edge_neighbours(mesh, welded);
    const std::vector<glm::vec3> directions = extrusion_directions(mesh, welded);
    const auto uv_of = [&](std::uint32_t vertex) { return mesh.uvs[0].empty() ? glm::vec2(0) : mesh.uvs[0][vertex]; };
    std::vector<glm::vec3> extrusions;
    std::vector<glm::vec2> corner_uvs;
    std::vector<glm::vec4> edge_uvs;
    for (std::uint32_t corner = 0; corner < mesh.index_count(); ++corner) {
        const std::uint32_t vertex = mesh.vertex_at(corner);
        extrusions.push_back(directions[vertex]);
        corner_uvs.push_back(uv_of(welded[vertex]));
        if (mesh.topology != Topology::triangles) continue;
        // Both triangles at an edge use the texture coordinates of the earlier one.
        const std::uint32_t owner = std::min(corner, neighbours[corner]);
        std::array ends{mesh.vertex_at(owner), mesh.vertex_at(owner - owner % 3 + (owner + 1) % 3)};
        if (welded[ends[0]] != welded[vertex]) std::swap(ends[0], ends[1]);
        edge_uvs.emplace_back(uv_of(ends[0]), uv_of(ends[1]));
    }
    Mesh separate = mesh;
    if (!separate.indices.empty()) separate.select_vertices(std::exchange(separate.indices, {}));
    gl::Geometry geometry = upload_mesh(separate);
    geometry.attributes["a_extrusion"] = attribute_of(extrusions, {});
    geometry.attributes["a_corner_uv"] = attribute_of(corner_uvs, {});
    geometry.attributes["a_edge_uvs"] = attribute_of(edge_uvs, {});
    return geometry;
}

GeometryPtr MeshCache::get(const Mesh& mesh) {
    return get(mesh.key, [&] { return upload_mesh(mesh); });
}

GeometryPtr MeshCache::get(const std::string& key, const std::function<gl::Geometry()>& make) {
    if (const GeometryPtr* cached = cache_.find(key)) return *cached;
    if (GeometryPtr used = in_use_[key].lock()) return used;
    const ProfileScope phase("upload meshes");
    auto geometry = std::make_shared<const gl::Geometry>(make());
    std::size_t bytes = geometry->indices.bytes();
    for (const auto& [name, attribute] : geometry->attributes) bytes += attribute.buffer.bytes();
    cache_.insert(key, geometry, bytes);
    in_use_[key] = geometry;
    return geometry;
}

GeometryPtr with_instances(const GeometryPtr& single, const MeshInstance& instance) {
    if (!instance.copies) return single;
    auto geometry = std::make_shared<gl::Geometry>(*single);
    gl::Attribute attribute{.buffer = gl::Buffer::of(*instance.copies), .stride = sizeof(InstanceData), .divisor = 1};
    geometry->attributes["a_instance"] = attribute;
    attribute.offset = sizeof(InstanceData::transform);
    geometry->attributes["a_instance_color"] = attribute;
    geometry->instances = int(instance.copies->size());
    return geometry;
}

}  // namespace tintype
