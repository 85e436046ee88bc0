#pragma once

#include "base/cache.hpp"
#include "gl/draw.hpp"
#include "world/pose.hpp"

namespace tintype {

// Meshes in the driver, with attributes named a_position, a_normal, a_tangent, a_uv, a_uv1 to a_uv3, and a_color.
// One that a mesh lacks is a constant.
class MeshStore {
public:
    std::shared_ptr<const gl::Geometry> get(const Mesh& mesh);

    // The part's mesh, and its instances as a_instance and a_instance_color.
    std::shared_ptr<const gl::Geometry> get(const Part& part);

    void end_job() { in_use_.clear(); }

private:
    Cache<std::shared_ptr<const gl::Geometry>> cache_{{.bytes = 128 << 20, .entries = 128}};
    std::unordered_map<std::string, std::weak_ptr<const gl::Geometry>> in_use_;
};

}  // namespace tintype
