#pragma once

#include "base/inputs.hpp"
#include "world/model/model.hpp"

// Helpers that the importers share.
namespace tintype {

// Throws when a model has more vertices than the limit. A shared vertex counts once for each index that refers to it.
void check_model_size(const FileData& file, std::uint64_t vertices);

// Throws unless the index is that of one of `count` things, which `noun` names.
std::uint32_t checked_index(const std::string& file, double index, std::size_t count, const char* noun);

// Vertex colours come from images and colour pickers, so they are sRGB. All four channels run from 0 to 1.
glm::vec4 linear_vertex_color(glm::vec4 encoded);

void drop_unused_vertices(Mesh& mesh);

// Sanitizes the attributes and computes the bounds. `mesh_index` makes the mesh's cache key unique within the file,
// which has other meshes when it is split into parts.
MeshPtr finish_imported_mesh(Mesh mesh, const FileData& file, std::size_t mesh_index, bool is_split = false);

// What has been read of a model so far. It throws when that passes a limit.
struct ModelTally {
    const FileData& file;
    std::size_t meshes = 0;
    std::uint64_t vertices = 0;
    std::int64_t instances = 0;  // The meshes that the model places.

    void add_vertices(std::size_t count) { check_model_size(file, vertices += count); }
    void add_instances(std::size_t count);
};

// Throws when there is nothing to draw.
Model single_node_model(std::vector<Primitive> primitives, const FileData& file);

// Gathers the joints of each vertex. Vertices that get none are bound to `fallback_joint`.
class InfluenceTable {
public:
    InfluenceTable(const FileData& file, std::size_t vertices, std::size_t fallback_joint);
    void add(std::size_t vertex, std::size_t joint, float weight);
    std::vector<Influences> take();

private:
    std::vector<Influences> sets_;
    std::vector<std::uint8_t> counts_;
    std::size_t fallback_joint_;
};

// Many programs write a layer of black vertex colours that was never painted.
void drop_black_colors(Mesh& mesh);

// Skips blanks and padding. There is no result if the text holds any other letter that does not belong.
std::optional<std::string> decode_base64(std::string_view text);

// Guesses from the highest value whether vertex colours run from 0 to 1, not to 255. Scans may overshoot 1 a little.
inline bool is_unit_range_color(float highest) {
    return highest < 2 || (highest < 8 && highest != std::floor(highest));
}

}  // namespace tintype
