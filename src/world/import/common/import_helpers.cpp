#include "world/import/common/import_helpers.hpp"

#include "base/limits.hpp"
#include "base/srgb.hpp"
#include "world/import/common/sanitize.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {

void check_model_size(const FileData& file, std::uint64_t vertices) {
    if (vertices > std::uint64_t{limits::model_vertices})
        throw bad_file(file.name,
                       fmt::format("the model has more vertices than the limit of {}", limits::model_vertices));
}

glm::vec4 linear_vertex_color(glm::vec4 encoded) {
    encoded = glm::clamp(encoded, 0.0F, 1.0F);
    return {srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b), encoded.a};
}

void drop_unused_vertices(Mesh& mesh) {
    if (mesh.indices.empty()) return;
    const std::vector<std::uint32_t> used = compact_indices(mesh.indices);
    if (used.size() < mesh.positions.size()) mesh.select_vertices(used);
}

MeshPtr finish_imported_mesh(Mesh mesh, const FileData& file, std::size_t mesh_index) {
    if (!sanitize_attributes(mesh)) throw bad_file(file.name, "a position is a NaN or an infinity");
    // 3D scanners that do not use alpha write 0 for it.
    if (std::ranges::all_of(mesh.colors, [](const glm::vec4& color) { return color.a == 0; }))
        for (glm::vec4& color : mesh.colors) color.a = 1;
    // With one-pixel points, a point cloud would look like dust.
    if (mesh.topology == Topology::points) mesh.line_width = mesh.index_count() < 100'000 ? 3 : 2;
    return finalize_mesh(std::move(mesh), fmt::format("{}/{}", file.hash, mesh_index));
}

Model single_node_model(std::vector<Primitive> primitives, const FileData& file) {
    if (primitives.empty()) throw bad_file(file.name, "the model has nothing to draw");
    return {.nodes = {{.primitives = std::move(primitives)}}, .scenes = {{.roots = {0}}}};
}

}  // namespace tintype
