#include "render/user_shaders/mesh_attributes.hpp"

#include "world/mesh/tangents.hpp"

namespace tintype {

const std::vector<std::string>& mesh_attribute_names() {
    static const std::vector<std::string> names{"position",      "normal",    "uv",     "uv1",     "color",
                                                "tangent",       "bitangent", "joints", "weights", "instance_matrix",
                                                "instance_color"};
    return names;
}

MeshAttributes::MeshAttributes(const MeshInstance& instance, const std::set<std::string>& wanted, bool is_top_down,
                               MeshCache& meshes)
    : instance_(instance), is_top_down_(is_top_down), meshes_(meshes),
      mesh_(instance.skin && wanted.contains("joints") ? instance.skin->rest : instance.mesh) {
    const bool lacks_tangents = (wanted.contains("tangent") || wanted.contains("bitangent")) && mesh_->tangents.empty();
    const bool lacks_normals = (wanted.contains("normal") || lacks_tangents) && mesh_->normals.empty();
    if (mesh_->topology == Topology::triangles && (lacks_normals || lacks_tangents)) {
        Mesh copy = *mesh_;
        if (lacks_normals) add_flat_normals(copy);
        if (lacks_tangents) add_tangents(copy, 0);
        mesh_ = finalize_mesh(std::move(copy), mesh_->key + (lacks_tangents ? " with tangents" : " with normals"));
    }
    uploaded_ = meshes.get(*mesh_);
}

gl::Attribute MeshAttributes::derived(const std::string& name, const std::function<gl::Attribute()>& make) const {
    return meshes_.get(mesh_->key + ' ' + name,
                       [&] {
                           return gl::Geometry{.attributes = {{name, make()}}};
                       })
        ->attributes.at(name);
}

gl::Attribute MeshAttributes::instance_attribute(bool is_color) const {
    std::vector<InstanceData> copies =
        instance_.copies ? *instance_.copies : std::vector{InstanceData{glm::mat4(1), glm::vec4(1)}};
    for (InstanceData& copy : copies) copy.transform = instance_.transform * glm::dmat4(copy.transform);
    return {.buffer = gl::Buffer::of(copies),
            .stride = sizeof(InstanceData),
            .offset = is_color ? std::int64_t{sizeof(InstanceData::transform)} : 0,
            .divisor = 1};
}

gl::Attribute MeshAttributes::get(const std::string& name) const {
    const Mesh& mesh = *mesh_;
    if (name.starts_with("instance_")) return instance_attribute(name == "instance_color");
    if (name == "joints" || name == "weights") {
        if (mesh.influences.empty()) return {.constant = {name == "weights" ? 1 : 0, 0, 0, 0}};
        return derived(name, [&]() -> gl::Attribute {
            if (name == "weights") return {gl::Buffer::of(mesh.influences[0].weights)};
            return {.buffer = gl::Buffer::of(mesh.influences[0].joints), .scalar = gl::Scalar::uint16};
        });
    }
    if (name == "bitangent") {
        if (mesh.tangents.empty() || mesh.normals.empty()) return {.constant = {0, 1, 0, 1}};
        return derived(name, [&] {
            std::vector<glm::vec3> values(mesh.tangents.size());
            for (std::size_t i = 0; i < values.size(); ++i)
                values[i] = glm::cross(mesh.normals[i], glm::vec3(mesh.tangents[i])) * mesh.tangents[i].w;
            return gl::Attribute{gl::Buffer::of(values), 3};
        });
    }
    if (!is_top_down_ || !name.starts_with("uv")) return uploaded_->attributes.at("a_" + name);
    return derived(name, [&] {
        std::vector<glm::vec2> values = mesh.uvs.at(name == "uv" ? 0 : 1);
        for (glm::vec2& uv : values) uv.y = 1 - uv.y;
        return gl::Attribute{gl::Buffer::of(values), 2};
    });
}

}  // namespace tintype
