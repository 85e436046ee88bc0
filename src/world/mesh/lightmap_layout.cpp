#include "world/mesh/lightmap_layout.hpp"

#include "base/vectors.hpp"
#include "world/mesh/adjacency.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>
#include <utility>

namespace tintype {
namespace {

struct Packing {
    std::vector<glm::dvec2> corners;
    double scale = 1;
};

// Shelf packing: scales the rectangles until they fit in rows in the unit square, `gap` apart.
Packing shelf_pack(const std::vector<glm::dvec2>& sizes, double gap) {
    std::vector<std::size_t> order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return sizes[i].y; });
    double longest = 1e-300, area = 1e-300;
    for (const glm::dvec2& size : sizes) {
        longest = std::max({longest, size.x, size.y});
        area += size.x * size.y;
    }
    for (Packing packing{std::vector<glm::dvec2>(sizes.size()), std::min((1 - gap) / longest, 1 / std::sqrt(area))};;
         packing.scale *= 0.96) {
        glm::dvec2 at(0);
        double shelf = 0;
        for (const std::size_t i : order) {
            const glm::dvec2 size = sizes[i] * packing.scale + gap;
            if (at.x + size.x > 1 + 1e-9) at = {0, at.y + std::exchange(shelf, 0)};
            packing.corners[i] = at + gap / 2;
            at.x += size.x;
            shelf = std::max(shelf, size.y);
        }
        if (at.y + shelf <= 1 + 1e-9) return packing;
    }
}

// 0 to 5: the side of a box that the triangle faces most.
int dominant_side(const Mesh& mesh, std::size_t triangle) {
    const auto [a, b, c] = mesh.triangle(triangle);
    const glm::dvec3 normal = glm::cross(glm::dvec3(mesh.positions[b] - mesh.positions[a]),
                                         glm::dvec3(mesh.positions[c] - mesh.positions[a]));
    const glm::dvec3 size = glm::abs(normal);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    return 2 * axis + (normal[axis] < 0 ? 1 : 0);
}

// Detects overlapping triangles by the grid points that they cover.
class OccupancyGrid {
public:
    explicit OccupancyGrid(double spacing) : spacing_(spacing) {}

    // Marks the triangle's grid points as occupied. Returns false, and marks none, if any is occupied already.
    bool add(const std::array<glm::dvec2, 3>& corners) {
        const glm::dmat2 edges(corners[1] - corners[0], corners[2] - corners[0]);
        if (glm::determinant(edges) == 0) return true;
        const glm::dmat2 to_barycentric = glm::inverse(edges);
        const glm::ivec2 low(glm::floor(glm::min(corners[0], glm::min(corners[1], corners[2])) / spacing_)),
            high(glm::floor(glm::max(corners[0], glm::max(corners[1], corners[2])) / spacing_));
        std::vector<std::int64_t> covered;
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const glm::dvec2 weights = to_barycentric * (glm::dvec2(x + 0.43, y + 0.57) * spacing_ - corners[0]);
                if (std::min({weights.x, weights.y, 1 - weights.x - weights.y}) > 1e-4)
                    covered.push_back(y * (std::int64_t{1} << 32) + x);
            }
        }
        if (std::ranges::any_of(covered, [&](const auto& point) { return occupied_.contains(point); })) return false;
        occupied_.insert(covered.begin(), covered.end());
        return true;
    }

private:
    double spacing_;
    std::unordered_set<std::int64_t> occupied_;
};

// Returns each triangle's chart. A chart is a connected set of triangles that face the same side of a box, and do not
// overlap when projected onto it.
IndexList find_charts(const Mesh& mesh, std::vector<int>& chart_sides) {
    const IndexList neighbours = edge_neighbours(mesh, weld_positions(mesh));
    IndexList charts(mesh.triangle_count(), no_neighbour);
    for (std::size_t seed = 0; seed < charts.size(); ++seed) {
        if (charts[seed] != no_neighbour) continue;
        charts[seed] = std::uint32_t(chart_sides.size());
        const int side = chart_sides.emplace_back(dominant_side(mesh, seed));
        OccupancyGrid occupancy(mesh.bounds.diagonal() / 256);
        const auto try_occupy = [&](std::size_t triangle) {
            const auto project = [&](int k) {
                const glm::dvec3 point = glm::dvec3(mesh.positions[mesh.triangle(triangle)[k]]) - mesh.bounds.low;
                return glm::dvec2(point[(side / 2 + 1) % 3], point[(side / 2 + 2) % 3]);
            };
            return occupancy.add({project(0), project(1), project(2)});
        };
        try_occupy(seed);
        for (std::vector<std::size_t> stack{seed}; !stack.empty();) {
            const std::size_t triangle = stack.back();
            stack.pop_back();
            for (int k = 0; k < 3; ++k) {
                const std::uint32_t corner = neighbours[3 * triangle + k];
                if (corner == no_neighbour || charts[corner / 3] != no_neighbour ||
                    dominant_side(mesh, corner / 3) != side || !try_occupy(corner / 3))
                    continue;
                charts[stack.emplace_back(corner / 3)] = charts[seed];
            }
        }
    }
    return charts;
}

bool covers_unit_square_once(const Mesh& mesh) {
    const std::vector<glm::vec2>& uvs = mesh.uvs[0];
    const auto is_inside = [](glm::vec2 uv) { return uv == glm::clamp(uv, 0.0F, 1.0F); };
    if (uvs.empty() || !std::ranges::all_of(uvs, is_inside)) return false;
    double area = 0;
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
        const auto [a, b, c] = mesh.triangle(i);
        area += std::abs(glm::determinant(glm::dmat2(uvs[b] - uvs[a], uvs[c] - uvs[a]))) / 2;
    }
    return std::abs(area - 1) < 1e-4;
}

}  // namespace

bool has_lightmap_coordinates(const Mesh& mesh) {
    const std::vector<glm::vec2>& uvs = mesh.uvs[1];
    const auto is_inside = [](glm::vec2 uv) { return uv == glm::clamp(uv, -0.001F, 1.001F); };
    if (uvs.empty() || !std::ranges::all_of(uvs, is_inside)) return false;
    OccupancyGrid occupancy(1.0 / 128);
    double area = 0, overlapping = 0;
    for (std::size_t i = 0; i < mesh.triangle_count() && area < 1.1; ++i) {
        const auto [a, b, c] = mesh.triangle(i);
        const double size = std::abs(glm::determinant(glm::dmat2(uvs[b] - uvs[a], uvs[c] - uvs[a]))) / 2;
        area += size;
        if (!occupancy.add({uvs[a], uvs[b], uvs[c]})) overlapping += size;
    }
    return area < 1.1 && overlapping < area / 50;
}

Mesh with_lightmap_coordinates(const Mesh& mesh) {
    Mesh result = mesh;
    if (covers_unit_square_once(mesh) || mesh.triangle_count() == 0) {
        result.uvs[1] = mesh.uvs[0];
        return result;
    }
    std::vector<int> sides;
    const IndexList charts = find_charts(mesh, sides);
    if (!result.indices.empty()) result.select_vertices(std::exchange(result.indices, {}));
    const auto projected = [&](std::size_t corner) {
        const int axis = sides[charts[corner / 3]] / 2;
        return glm::dvec3(result.positions[corner][(axis + 1) % 3], result.positions[corner][(axis + 2) % 3], 0);
    };
    std::vector<Bounds> extents(sides.size());
    for (std::size_t corner = 0; corner < result.positions.size(); ++corner)
        extents[charts[corner / 3]].add(projected(corner));
    std::vector<glm::dvec2> sizes;
    std::ranges::transform(extents, std::back_inserter(sizes), &Bounds::size);

    const Packing packing = shelf_pack(sizes, std::min(1.0 / 32, 0.3 / std::sqrt(double(sizes.size()))));
    result.uvs[1].clear();
    for (std::size_t corner = 0; corner < result.positions.size(); ++corner)
        result.uvs[1].emplace_back(packing.corners[charts[corner / 3]] +
                                   glm::dvec2(projected(corner) - extents[charts[corner / 3]].low) * packing.scale);
    return result;
}

std::vector<glm::vec4> lightmap_atlas_cells(const std::vector<const Mesh*>& meshes) {
    if (meshes.size() == 1) return {{1, 1, 0, 0}};
    // Cells are sized by triangle count, which stays the same however the object moves or deforms.
    const auto size_of = [](const Mesh* mesh) { return glm::dvec2(std::pow(double(mesh->index_count()) + 300, 0.25)); };
    const auto sizes = vector_of(meshes, size_of);
    const Packing packing = shelf_pack(sizes, std::min(1.0 / 128, 0.1 / std::sqrt(double(meshes.size()))));
    std::vector<glm::vec4> cells;
    for (std::size_t i = 0; i < meshes.size(); ++i) cells.emplace_back(sizes[i] * packing.scale, packing.corners[i]);
    return cells;
}

}  // namespace tintype
