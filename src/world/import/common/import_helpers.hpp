#pragma once

#include "base/inputs.hpp"
#include "world/model/model.hpp"

// What the readers of every format but glTF share.
namespace tintype {

// Throws when a model has more vertices than the limit, counting each use by an index.
void check_model_size(const FileData& file, std::uint64_t vertices);

// Vertex colours come from images and colour pickers, so they are sRGB. All four run from 0 to 1.
glm::vec4 linear_vertex_color(glm::vec4 encoded);

void drop_unused_vertices(Mesh& mesh);

// Tidies and measures a mesh. `mesh_index` tells it from the file's other meshes.
MeshPtr finish_imported_mesh(Mesh mesh, const FileData& file, std::size_t mesh_index);

// A model of one node. Throws when there is nothing to draw.
Model single_node_model(std::vector<Primitive> primitives, const FileData& file);

// Whether vertex colours that go up to `highest` have white at 1, and not at 255. A scan's may overshoot a little.
inline bool is_unit_range_color(float highest) {
    return highest < 2 || (highest < 8 && highest != std::floor(highest));
}

}  // namespace tintype
