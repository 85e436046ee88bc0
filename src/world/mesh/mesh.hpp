#pragma once

#include "world/mesh/bounds.hpp"

#include <glm/gtc/type_precision.hpp>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tintype {

enum class Topology { points = 1, lines = 2, triangles = 3 };  // The value is the number of vertices in a primitive.

// Offsets for each vertex. Any may be empty.
struct MorphTarget {
    std::vector<glm::vec3> positions{};
    std::vector<glm::vec3> normals{};
    std::vector<glm::vec3> tangents{};
    std::vector<glm::vec4> colors{};
    std::array<std::vector<glm::vec2>, 4> uvs{};
};

struct Influences {
    std::vector<glm::u16vec4> joints{};
    std::vector<glm::vec4> weights{};
};

// The distance between neighbouring values of each attribute, as the file declares it. It is 0 for plain floats.
struct Quantization {
    float position = 0;
    float normal = 0;
    float tangent = 0;
    std::array<float, 4> uvs{};
    float color = 0;
    float weight = 0;
    float target_position = 0;
    float target_normal = 0;
    bool has_integer_uvs = false;  // Only a map's transform then tells their scale.
    bool is_from_blender = false;  // It does not keep normals as vectors.
};

// Each attribute is empty, or as long as `positions`.
struct Mesh {
    std::string key{};  // Equal keys mean equal contents.
    Topology topology = Topology::triangles;
    glm::dvec3 origin{0};  // What positions are measured from, so that floats keep their detail far from (0, 0, 0).
    std::vector<glm::vec3> positions{};
    std::vector<glm::vec3> normals{};   // Without them, triangles are flat, and points and lines are unlit.
    std::vector<glm::vec4> tangents{};  // w is 1 or -1: the bitangent is cross(normal, tangent) * w, along +v.
    std::array<std::vector<glm::vec2>, 4> uvs{};
    std::vector<glm::vec4> colors{};
    std::vector<glm::vec3> motion{};  // In world space, while the shutter is open. Only for drawing motion vectors.
    std::vector<std::uint32_t> indices{};  // Without them, vertices are taken in order.
    std::vector<MorphTarget> targets{};
    std::vector<Influences> influences{};
    std::vector<float> dual_quaternion_shares{};  // From 0 for linear skinning to 1.
    float line_width = 1;                         // The width of lines and points, in pixels.
    bool convex = false;
    bool has_back_faces = false;  // Each triangle lies back to back with another, of this mesh or of a different one.
    Quantization steps{};

    // Set by compute_bounds().
    Bounds bounds{};
    bool translucent = false;  // Some vertex colour has alpha below 1.

    std::size_t index_count() const { return indices.empty() ? positions.size() : indices.size(); }
    std::uint32_t vertex_at(std::size_t corner) const {
        return indices.empty() ? std::uint32_t(corner) : indices[corner];
    }
    std::array<std::uint32_t, 3> triangle(std::size_t i) const {
        return {vertex_at(3 * i), vertex_at(3 * i + 1), vertex_at(3 * i + 2)};
    }
    std::size_t triangle_count() const { return topology == Topology::triangles ? index_count() / 3 : 0; }
    std::size_t bytes() const;
    std::string contents_hash() const;  // Unlike `key`, it is equal for equal meshes of different files.

    void compute_bounds();

    // Sets `positions` and `origin`.
    void set_positions(std::span<const glm::dvec3> points);

    // Vertex i becomes a copy of vertex sources[i]. Indices are left alone.
    void select_vertices(std::span<const std::uint32_t> sources);
};

using MeshPtr = std::shared_ptr<const Mesh>;

Bounds box_of(std::span<const glm::vec3> points);

// Measures the mesh, moves `origin` to its middle if the vertices lie far from it, and makes it immutable.
MeshPtr finalize_mesh(Mesh mesh, std::string key);

// Normalises a vector of any length, however tiny. Returns `fallback` for one that has no direction.
glm::vec3 normalize_or(glm::dvec3 vector, glm::vec3 fallback);

// For each vertex, the first one at the same position.
std::vector<std::uint32_t> weld_positions(const Mesh& mesh);

// Gives each triangle its own vertices, with its own normal.
void add_flat_normals(Mesh& mesh);

}  // namespace tintype
