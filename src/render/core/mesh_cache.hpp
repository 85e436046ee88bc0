#pragma once

#include "base/cache.hpp"
#include "gl/draw.hpp"
#include "world/snapshot.hpp"

namespace tintype {

using GeometryPtr = std::shared_ptr<const gl::Geometry>;

// Uploaded meshes, with the attributes of shaders/geometry/surface.vert. An attribute that a mesh lacks is a constant.
class MeshCache {
public:
    GeometryPtr get(const Mesh& mesh);

    // Geometry that is derived from a mesh. `key` must identify it uniquely.
    GeometryPtr get(const std::string& key, const std::function<gl::Geometry()>& make);

    void end_job() { in_use_.clear(); }

private:
    Cache<std::shared_ptr<const gl::Geometry>> cache_{{.bytes = 128 << 20, .entries = 128}};
    std::unordered_map<std::string, std::weak_ptr<const gl::Geometry>> in_use_;
};

gl::Geometry upload_mesh(const Mesh& mesh);

// Adds the instance's copies, if it has any, as a_instance and a_instance_color.
GeometryPtr with_instances(const GeometryPtr& single, const MeshInstance& instance);

// Also uploads a_extrusion, a_corner_uv and a_edge_uvs, which keep displaced vertices from opening cracks.
gl::Geometry upload_seamless(const Mesh& mesh);

}  // namespace tintype
