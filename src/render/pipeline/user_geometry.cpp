#include "render/pipeline/user_geometry.hpp"

#include "base/text.hpp"
#include "gl/glsl_scan.hpp"
#include "render/pipeline/default_vertex.hpp"
#include "scene/format/read_scene.hpp"
#include "world/mesh/adjacency.hpp"
#include "world/mesh/tangents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tintype {
namespace {

void choose_primitives(gl::Geometry& geometry, const Mesh& mesh, const GlslMaterial& glsl, const UserProgram& program) {
    const auto refuse = [&](std::string message) { throw bad_input(glsl.inputs.location.error(std::move(message))); };
    const bool is_tessellated = program.has(gl::Stage::tess_evaluation);
    int primitive_size = glsl.primitive == UserPrimitive::mesh ? int(mesh.topology) : int(glsl.primitive);
    if (program.has(gl::Stage::geometry)) primitive_size = program.as_written().geometry_input_vertices;
    if (is_tessellated) primitive_size = geometry.patch_size = glsl.patch_vertices;
    geometry.primitive = is_tessellated        ? gl::Primitive::patches
                         : primitive_size == 6 ? gl::Primitive::triangles_adjacency
                                               : gl::Primitive(primitive_size - 1);

    const auto use = [&](const IndexList& indices, std::size_t count) {
        geometry.indices = gl::Buffer::of(indices);
        geometry.count = int(count);
    };
    if (glsl.vertex_count) return use({}, *glsl.vertex_count);
    if (primitive_size == int(mesh.topology) || (is_tessellated && mesh.topology != Topology::triangles) ||
        mesh.topology == Topology::points)
        return;
    if (primitive_size == 1) return use({}, mesh.positions.size());
    IndexList indices;
    if (primitive_size == 2) indices = edge_indices(mesh);
    if (primitive_size == 4) indices = is_tessellated ? quad_indices(mesh) : lines_with_adjacency(mesh);
    if (primitive_size == 6 && !is_tessellated) indices = triangles_with_adjacency(mesh, false);
    if (indices.empty())
        refuse(fmt::format(
            "the shader takes {} vertices at a time, and the mesh cannot be grouped so; a \"points\" mesh can",
            primitive_size));
    use(indices, indices.size());
}

std::string source_of(const std::string& input, const GlslMaterial& glsl) {
    const auto setting = std::ranges::find(glsl.attributes, input, &Setting::key);
    if (setting != glsl.attributes.end()) return *setting->value.string();
    const std::string name = input.substr(input.starts_with("tintype_") ? 8 : 0);
    return name.starts_with("a_") ? name.substr(2) : "";
}

}  // namespace

const gl::Attribute& compute_buffer(const Setting& setting, const ComputeOutputs& compute) {
    const std::string name = setting.value.string() != nullptr ? *setting.value.string() : "";
    if (const auto found = compute.buffers.find(name); found != compute.buffers.end()) return found->second;
    std::vector<std::string> known;
    known.reserve(compute.buffers.size());
    for (const auto& [key, buffer] : compute.buffers) known.push_back(key);
    throw bad_input(setting.location.error("no compute shader fills a buffer " + to_compact_json(setting.value),
                                           suggest(name, known)));
}

void check_attribute_settings(const GlslMaterial& glsl, const ComputeOutputs& compute) {
    for (const Setting& setting : glsl.attributes) {
        const std::string name = setting.value.string() != nullptr ? *setting.value.string() : "";
        if (name.starts_with('@'))
            compute_buffer(setting, compute);
        else if (!is_mesh_attribute(name))
            throw bad_input(
                setting.location.error("a mesh has no attribute " + to_compact_json(setting.value),
                                       suggest(name, {"position", "normal", "uv", "uv1", "color", "tangent"})));
    }
}

gl::Geometry user_geometry(const MeshInstance& instance, const UserProgram& program, glm::vec4 color,
                           const ShaderResources& resources) {
    const auto& glsl = *instance.material->as<GlslMaterial>();
    const std::vector<gl::Variable>& inputs = program.as_written().attributes;
    const auto reads = [&](const char* source) {
        return std::ranges::any_of(inputs,
                                   [&](const gl::Variable& input) { return source_of(input.name, glsl) == source; });
    };
    MeshPtr mesh = instance.mesh;
    if (reads("tangent") && mesh->tangents.empty() && !mesh->normals.empty()) {
        Mesh copy = *mesh;
        add_tangents(copy, 0);
        mesh = finalize_mesh(std::move(copy), mesh->key + " with tangents");
    }
    const GeometryPtr single = resources.meshes.get(*mesh);
    gl::Geometry geometry = *(reads("instance") ? with_instances(single, instance) : single);
    const std::map<std::string, gl::Attribute> own = std::exchange(geometry.attributes, {});
    choose_primitives(geometry, *mesh, glsl, program);
    geometry.program_sets_point_size = gl::has_word(program.text(), "gl_PointSize");

    for (const auto& [classic, name] : {std::pair{"gl_Vertex", "a_position"},
                                        {"gl_Normal", "a_normal"},
                                        {"gl_Color", "a_color"},
                                        {"gl_MultiTexCoord0", "a_uv"},
                                        {"gl_MultiTexCoord1", "a_uv1"}})
        if (gl::has_word(program.text(), classic) ||
            (name == std::string("a_position") && gl::has_word(program.text(), "ftransform")))
            geometry.attributes[classic] = own.at(name);
    if (geometry.attributes.contains("gl_Color")) geometry.attributes["gl_Color"].constant = color;
    Diagnostics unfed;
    for (const gl::Variable& input : inputs) {
        if (input.name.starts_with("gl_")) continue;
        const std::string source = source_of(input.name, glsl);
        if (input.kind != gl::Variable::Kind::floats || input.is_array)
            throw bad_input(glsl.inputs.location.error("the attribute " + in_quotes(input.name) +
                                                       " must be a float or a vector of floats"));
        if (source.starts_with('@') || is_mesh_attribute(source) || source.starts_with("instance"))
            geometry.attributes[input.name] =
                source.starts_with('@') ? resources.compute.buffers.at(source) : own.at("a_" + source);
        else
            unfed.push_back(glsl.inputs.location.error(
                "nothing feeds the attribute " + in_quotes(input.name),
                fmt::format(R"(add "attributes": {{"{}": "position"}}, or "normal", "uv", "color" or "tangent")",
                            input.name)));
    }
    throw_if_any(std::move(unfed));
    for (const auto& [name, attribute] : geometry.attributes) {
        const std::size_t available =
            attribute.buffer.bytes() / (attribute.stride != 0 ? attribute.stride : 4 * attribute.components);
        if (attribute.buffer && !attribute.per_instance &&
            available < (geometry.indices ? mesh->positions.size() : geometry.count))
            throw bad_input(glsl.inputs.location.error(
                fmt::format("the attribute {} has only {}", in_quotes(name), counted(std::int64_t(available), "value")),
                R"(set "vertex_count" to suit it)"));
    }
    return geometry;
}

}  // namespace tintype
