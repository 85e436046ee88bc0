#include "render/user_shaders/user_geometry.hpp"

#include "base/text.hpp"
#include "render/user_shaders/mesh_attributes.hpp"
#include "render/user_shaders/uniform_values.hpp"
#include "scene/common_names.hpp"
#include "scene/format/read_scene.hpp"
#include "world/mesh/adjacency.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

using glsl::Stage;

// The number of vertices that the stages take at a time, or 0 if they take any primitive.
int primitive_size_of(const ProgramSettings& settings, const UserProgram& program) {
    return program.has(Stage::tess_evaluation) ? settings.patch_vertices : program.as_written().geometry_input_vertices;
}

gl::Primitive primitive_of(int size, const UserProgram& program) {
    return program.has(Stage::tess_evaluation) ? gl::Primitive::patches
           : size == 6                         ? gl::Primitive::triangles_adjacency
                                               : gl::Primitive(size - 1);
}

void choose_primitives(gl::Geometry& geometry, const Mesh& mesh, const ProgramSettings& settings,
                       const UserProgram& program, MeshCache& meshes) {
    const bool is_tessellated = program.has(Stage::tess_evaluation);
    int size = primitive_size_of(settings, program);
    if (size == 0) size = settings.primitive == UserPrimitive::mesh ? int(mesh.topology) : int(settings.primitive);
    geometry.primitive = primitive_of(size, program);

    const bool stays = size == int(mesh.topology) || (is_tessellated && mesh.topology != Topology::triangles) ||
                       mesh.topology == Topology::points;
    if (stays && !settings.vertex_count) return;
    geometry.indices = {};
    geometry.count = settings.vertex_count.value_or(int(mesh.positions.size()));
    if (settings.vertex_count || size == 1) return;
    const GeometryPtr regrouped = meshes.get(fmt::format("{} by {} {}", mesh.key, size, is_tessellated), [&] {
        IndexList indices;
        if (size == 2) indices = edge_indices(mesh);
        if (size == 4) indices = is_tessellated ? quad_indices(mesh) : lines_with_adjacency(mesh);
        if (size == 6 && !is_tessellated) indices = triangles_with_adjacency(mesh, false);
        return gl::Geometry{.count = int(indices.size()), .indices = gl::Buffer::of(indices)};
    });
    if (regrouped->count == 0)
        settings.inputs.location.fail(fmt::format(
            "the shader takes {} vertices at a time, and the mesh cannot be grouped so; a \"points\" mesh can", size));
    geometry.indices = regrouped->indices;
    geometry.count = regrouped->count;
}

// Matches a program's attributes with their sources.
class AttributeBinder {
public:
    AttributeBinder(const ProgramSettings& settings, const UserProgram& program, const ShaderResources& resources)
        : settings_(settings), program_(program), resources_(resources) {
        for (const auto& [key, source] : settings.attributes)
            if (source.buffer.name.empty() && !source.constant &&
                std::ranges::count(mesh_attribute_names(), source.of_mesh) == 0)
                source.location.fail("a mesh has no attribute " + in_quotes(source.of_mesh),
                                     suggest(source.of_mesh, mesh_attribute_names()));
        for (const gl::Variable& input : program.attributes())
            if (!input.name.starts_with("gl_")) add_input(input, {});
        for (const auto& [classic, of_mesh] : {std::pair{"gl_Vertex", "position"},
                                               {"gl_Normal", "normal"},
                                               {"gl_Color", "color"},
                                               {"gl_MultiTexCoord0", "uv"},
                                               {"gl_MultiTexCoord1", "uv1"}})
            if (program.mentions(classic) || (classic == std::string("gl_Vertex") && program.mentions("ftransform")))
                add_input({.name = classic, .rows = classic == std::string("gl_Normal") ? 3 : 4}, of_mesh);
    }

    bool has_inputs() const { return !inputs_.empty(); }

    std::set<std::string> mesh_attributes() const {
        std::set<std::string> names;
        for (const auto& [input, source] : inputs_) names.insert(source.of_mesh);
        return names;
    }

    std::vector<std::string> readers_of(const std::string& of_mesh) const {
        std::vector<std::string> names;
        for (const auto& [input, source] : inputs_)
            if (source.of_mesh == of_mesh) names.push_back(input.name);
        return names;
    }

    // `vertices` is one more than the largest index. Without a mesh, only buffers and constants can feed attributes.
    void bind(gl::Geometry& geometry, std::size_t vertices, const MeshAttributes* mesh) const {
        geometry.attributes.clear();
        geometry.patch_size = settings_.patch_vertices;
        geometry.program_sets_point_size = program_.mentions("gl_PointSize");
        Diagnostics unfed;
        for (const auto& [input, source] : inputs_) {
            gl::Attribute& attribute = geometry.attributes[input.name];
            if (!source.buffer.name.empty())
                attribute = from_buffer(input, source);
            else if (mesh != nullptr && !source.of_mesh.empty())
                attribute = mesh->get(source.of_mesh);
            else if (source.constant)
                attribute.constant = *source.constant;
            else if (!input.name.starts_with("gl_") &&
                     std::ranges::count(program_.as_written().attributes, input.name, &gl::Variable::name) == 0)
                continue;  // Only a probe reads it.
            else if (settings_.inputs.unfed == Unfed::error)
                unfed.push_back(settings_.inputs.location.error("nothing feeds the attribute " + in_quotes(input.name),
                                                                unfed_hint(input.name, mesh != nullptr)));
            else
                resources_.state.report_unfed(settings_.inputs, "the attribute " + in_quotes(input.name),
                                              unfed_hint(input.name, mesh != nullptr));
            if (attribute.buffer)
                check(input, source, attribute,
                      attribute.divisor == 0
                          ? vertices
                          : (geometry.instances + std::size_t(attribute.divisor) - 1) / attribute.divisor);
        }
        throw_if_any(std::move(unfed));
    }

private:
    void add_input(const gl::Variable& input, std::string of_mesh) {
        const std::string name = input.name.substr(input.name.starts_with("tintype_") ? 8 : 0);
        if (name.starts_with("a_") && std::ranges::count(mesh_attribute_names(), name.substr(2)) > 0)
            of_mesh = name.substr(2);
        const auto given = settings_.attributes.find(input.name);
        inputs_.emplace_back(
            input, given != settings_.attributes.end()
                       ? given->second
                       : AttributeSource{.of_mesh = std::move(of_mesh), .location = settings_.inputs.location});
    }

    std::string unfed_hint(const std::string& name, bool has_mesh) const {
        const SourceLocation& location = settings_.inputs.location;
        const std::string likely = has_mesh ? likely_attribute_source(name) : "@BUFFER";
        if (!likely.empty()) return how_to_set(location, "attributes", name, in_quotes(likely));
        return how_to_set(location, "attributes", name, "...") + " with a buffer, or one of " +
               join(mesh_attribute_names(), ", ");
    }

    gl::Attribute from_buffer(const gl::Variable& input, const AttributeSource& source) const {
        const StoredBuffer& stored = resources_.outputs.buffer(source.buffer.reference(), source.buffer.location);
        gl::Attribute attribute{stored.buffer,  source.components, source.stride,    source.offset,
                                source.divisor, source.scalar,     source.normalized};
        if (source.stride == 0) attribute.stride = 4 * stored.floats_per_vertex;
        if (source.components != 0) return attribute;
        attribute.components = stored.floats_per_vertex != 0 ? std::min(stored.floats_per_vertex, 4) : input.rows;
        attribute.scalar = input.kind == gl::Variable::Kind::ints    ? gl::Scalar::int32
                           : input.kind == gl::Variable::Kind::uints ? gl::Scalar::uint32
                                                                     : gl::Scalar::float32;
        return attribute;
    }

    static void check(const gl::Variable& input, const AttributeSource& source, const gl::Attribute& attribute,
                      std::size_t count) {
        const bool holds_floats = attribute.scalar == gl::Scalar::float32 || attribute.scalar == gl::Scalar::float16;
        if (input.kind == gl::Variable::Kind::doubles || (input.kind != gl::Variable::Kind::floats && holds_floats) ||
            (!source.of_mesh.empty() &&
             (input.count > 1 || input.columns != (source.of_mesh == "instance_matrix" ? 4 : 1))))
            source.location.fail("the type of the attribute " + in_quotes(input.name) + " does not suit its source",
                                 "an integer needs integers, and only instance_matrix or a buffer gives a matrix");
        const std::int64_t element =
            std::int64_t{gl::bytes_of(attribute.scalar)} * attribute.components * input.columns * input.count;
        const std::int64_t room = std::int64_t(attribute.buffer.bytes()) - attribute.offset - element;
        const std::int64_t available = room < 0 ? 0 : room / (attribute.stride != 0 ? attribute.stride : element) + 1;
        if (std::size_t(available) >= count) return;
        source.location.fail(fmt::format("the attribute {} has only {}, and the draw needs {}", in_quotes(input.name),
                                         counted(available, "value"), count),
                             source.buffer.name.empty() ? "draw fewer"
                                                        : "the buffer " + in_quotes(source.buffer.name) +
                                                              " is too short: lengthen it, or draw fewer");
    }

    const ProgramSettings& settings_;
    const UserProgram& program_;
    const ShaderResources& resources_;
    std::vector<std::pair<gl::Variable, AttributeSource>> inputs_;
};

// One more than the largest index.
std::size_t vertices_indexed(const VertexDraw& draw, const gl::Geometry& geometry) {
    if (geometry.indices.bytes() / 4 < std::size_t(draw.vertices))
        draw.indices.location.fail(fmt::format("the buffer {} is too short: it has {} indices, and the draw needs {}",
                                               in_quotes(draw.indices.name), geometry.indices.bytes() / 4,
                                               draw.vertices));
    std::vector<std::uint32_t> indices = geometry.indices.values<std::uint32_t>(draw.vertices);
    if (geometry.primitive > gl::Primitive::patches) std::erase(indices, std::numeric_limits<std::uint32_t>::max());
    return indices.empty() ? 0 : std::size_t{std::ranges::max(indices)} + 1;
}

void check_primitive(gl::Primitive primitive, const ProgramSettings& settings, const UserProgram& program,
                     const SourceLocation& location) {
    using enum gl::Primitive;
    const bool has_adjacency =
        primitive == lines_adjacency || primitive == triangles_adjacency || primitive >= line_strip_adjacency;
    const int size = primitive_size_of(settings, program);
    if ((primitive == patches) != program.has(Stage::tess_evaluation) ||
        (primitive != patches && size != 0 && size != gl::vertices_in(primitive) * (has_adjacency ? 2 : 1)))
        location.fail("the shaders take another kind of primitive", R"(remove "primitive" to use theirs)");
}

}  // namespace

UserGeometry mesh_geometry(const MeshInstance& instance, const ProgramSettings& settings, const UserProgram& program,
                           glm::vec4 color, const ShaderResources& resources) {
    const AttributeBinder binder(settings, program, resources);
    const std::set<std::string> wanted = binder.mesh_attributes();
    const MeshAttributes mesh(instance, wanted, program.conventions().is_top_down, resources.meshes);
    UserGeometry result{mesh.geometry(), wanted.contains("instance_matrix")};
    gl::Geometry& geometry = result.geometry;
    choose_primitives(geometry, mesh.mesh(), settings, program, resources.meshes);
    geometry.instances = settings.instance_count.value_or(result.is_instanced ? int(instance.copy_count()) : 1);
    binder.bind(geometry, geometry.indices ? mesh.mesh().positions.size() : geometry.count, &mesh);
    if (geometry.attributes.contains("gl_Color")) geometry.attributes["gl_Color"].constant = color;
    if (!result.is_instanced) result.copy_colors = binder.readers_of("instance_color");
    return result;
}

gl::Geometry screen_geometry(const ProgramSettings& settings, const UserProgram& program,
                             const ShaderResources& resources) {
    static const MeshPtr triangle = finalize_mesh(
        {.positions = {{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}}, .uvs = {{{{0, 0}, {2, 0}, {0, 2}}}}}, "covering triangle");
    static const MeshPtr square = finalize_mesh({.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                                                 .uvs = {{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}}},
                                                 .indices = {0, 1, 2, 0, 2, 3}},
                                                "covering square");
    const AttributeBinder binder(settings, program, resources);
    const MeshInstance instance{program.has(Stage::vertex) && binder.has_inputs() ? square : triangle};
    const MeshAttributes mesh(instance, {}, false, resources.meshes);
    gl::Geometry geometry = mesh.geometry();
    choose_primitives(geometry, mesh.mesh(), settings, program, resources.meshes);
    geometry.instances = settings.instance_count.value_or(1);
    binder.bind(geometry, geometry.indices ? mesh.mesh().positions.size() : geometry.count, &mesh);
    return geometry;
}

gl::Geometry vertex_geometry(const VertexDraw& draw, const ProgramSettings& settings, const UserProgram& program,
                             const ShaderResources& resources) {
    const int size = primitive_size_of(settings, program);
    gl::Geometry geometry{.primitive = draw.primitive.value_or(primitive_of(size != 0 ? size : 3, program)),
                          .count = draw.vertices,
                          .instances = draw.instances};
    check_primitive(geometry.primitive, settings, program, draw.location);
    if (!draw.indices.name.empty())
        geometry.indices = resources.outputs.buffer(draw.indices.reference(), draw.indices.location).buffer;
    AttributeBinder(settings, program, resources)
        .bind(geometry, geometry.indices ? vertices_indexed(draw, geometry) : draw.vertices, nullptr);
    return geometry;
}

}  // namespace tintype
