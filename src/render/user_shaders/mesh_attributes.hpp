#pragma once

#include "render/core/mesh_cache.hpp"

#include <set>

namespace tintype {

// What `attributes` may name, such as "position" and "instance_matrix".
const std::vector<std::string>& mesh_attribute_names();

// A mesh's attributes for users' programs. Those that it lacks are derived, or else constant.
class MeshAttributes {
public:
    // `wanted` are the attributes that are read, because some need the mesh to be changed. With `is_top_down`, v runs
    // down the image, as in Vulkan.
    MeshAttributes(const MeshInstance& instance, const std::set<std::string>& wanted, bool is_top_down,
                   MeshCache& meshes);

    // For a program that skins the mesh itself, it is at rest.
    const Mesh& mesh() const { return *mesh_; }
    const gl::Geometry& geometry() const { return *uploaded_; }

    gl::Attribute get(const std::string& name) const;

private:
    gl::Attribute derived(const std::string& name, const std::function<gl::Attribute()>& make) const;
    gl::Attribute instance_attribute(bool is_color) const;

    const MeshInstance& instance_;
    bool is_top_down_;
    MeshCache& meshes_;
    MeshPtr mesh_;
    GeometryPtr uploaded_;
};

}  // namespace tintype
