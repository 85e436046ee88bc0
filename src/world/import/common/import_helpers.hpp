#pragma once

#include "base/inputs.hpp"
#include "world/model/model.hpp"

// Helpers shared by the importers of every format except glTF.
namespace tintype {

// Throws when a model has more vertices than the limit. A shared vertex counts once for each index that refers to it.
void check_model_size(const FileData& file, std::uint64_t vertices);

// Vertex colours come from images and colour pickers, so they are sRGB. All four channels run from 0 to 1.
glm::vec4 linear_vertex_color(glm::vec4 encoded);

void drop_unused_vertices(Mesh& mesh);

// Sanitizes the attributes and computes the bounds. `mesh_index` makes the mesh's cache key unique within the file.
MeshPtr finish_imported_mesh(Mesh mesh, const FileData& file, std::size_t mesh_index);

// Throws when there is nothing to draw.
Model single_node_model(std::vector<Primitive> primitives, const FileData& file);

// Guesses from the highest value whether vertex colours run from 0 to 1, not to 255. Scans may overshoot 1 a little.
inline bool is_unit_range_color(float highest) {
    return highest < 2 || (highest < 8 && highest != std::floor(highest));
}

}  // namespace tintype
