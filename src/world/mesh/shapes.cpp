#include "world/mesh/shapes.hpp"

#include "base/overloaded.hpp"
#include "world/mesh/terrain.hpp"

#include <numbers>

namespace tintype {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

struct GridVertex {
    glm::dvec3 position;
    glm::dvec3 normal;
    glm::dvec2 uv;
};

// Adds a grid of quads. `vertex` is called with each point's grid coordinates, from (0, 0) to (1, 1). Both triangles of
// a quad end on the same vertex, the provoking vertex for flat shading. Degenerate triangles, as at a pole, are left
// out.
void add_grid(Mesh& mesh, int columns, int rows, const std::function<GridVertex(glm::dvec2)>& vertex) {
    const auto first = std::uint32_t(mesh.positions.size());
    for (int y = 0; y <= rows; ++y) {
        for (int x = 0; x <= columns; ++x) {
            const GridVertex point = vertex({double(x) / columns, double(y) / rows});
            mesh.positions.emplace_back(point.position);
            mesh.normals.emplace_back(glm::normalize(point.normal));
            mesh.uvs[0].emplace_back(point.uv);
        }
    }
    const auto add_triangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        const auto& at = mesh.positions;
        if (at[a] != at[b] && at[b] != at[c] && at[c] != at[a]) mesh.indices.insert(mesh.indices.end(), {a, b, c});
    };
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) {
            const std::uint32_t low = first + y * (columns + 1) + x;
            const std::uint32_t high = low + columns + 1;
            add_triangle(low + 1, high + 1, low);
            add_triangle(high + 1, high, low);
        }
    }
}

void add_face(Mesh& mesh, int segments, glm::dvec3 centre, glm::dvec3 along_u, glm::dvec3 along_v) {
    add_grid(mesh, segments, segments, [&](glm::dvec2 uv) {
        return GridVertex{centre + along_u * (uv.x - 0.5) + along_v * (uv.y - 0.5), glm::cross(along_u, along_v), uv};
    });
}

// (cos, sin) of an angle in turns. Exact at multiples of a quarter turn, so that seams and poles close.
glm::dvec2 on_circle(double turns) {
    const glm::dvec2 point(std::cos(full_turn * turns), std::sin(full_turn * turns));
    return 4 * turns == std::round(4 * turns) ? glm::round(point) : point;
}

// The outward direction at u: -Z at 0 and 1, and +Z in the middle.
glm::dvec3 around_y(double u) {
    return {-on_circle(u).y, 0, -on_circle(u).x};
}

// `side` is 1 for the top and -1 for the bottom.
void add_cap(Mesh& mesh, const Cylinder& cylinder, double side) {
    add_grid(mesh, cylinder.segments, 1, [&](glm::dvec2 at) {
        const glm::dvec3 out = around_y(at.x) * (side > 0 ? 1 - at.y : at.y);
        return GridVertex{out * cylinder.radius + glm::dvec3(0, side * cylinder.height / 2, 0),
                          {0, side, 0},
                          {0.5 + out.x / 2, 0.5 - side * out.z / 2}};
    });
}

void add_shape(Mesh& mesh, const Quad& quad) {
    add_face(mesh, quad.segments, {}, {quad.size.x, 0, 0}, {0, quad.size.y, 0});
}

void add_shape(Mesh& mesh, const Plane& plane) {
    add_face(mesh, plane.segments, {}, {plane.size.x, 0, 0}, {0, 0, -plane.size.y});
}

void add_shape(Mesh& mesh, const Box& box) {
    const glm::dvec3 x(box.size.x, 0, 0), y(0, box.size.y, 0), z(0, 0, box.size.z);
    for (const double side : {1.0, -1.0}) {
        add_face(mesh, box.segments, side * z / 2.0, side * x, y);
        add_face(mesh, box.segments, side * x / 2.0, -side * z, y);
        add_face(mesh, box.segments, side * y / 2.0, x, -side * z);
    }
}

void add_shape(Mesh& mesh, const Sphere& sphere) {
    add_grid(mesh, sphere.segments, std::max(sphere.segments / 2, 2), [&](glm::dvec2 uv) {
        const glm::dvec2 latitude = on_circle((uv.y - 0.5) / 2);
        const glm::dvec3 normal = around_y(uv.x) * latitude.x + glm::dvec3(0, latitude.y, 0);
        return GridVertex{normal * sphere.radius, normal, uv};
    });
}

void add_shape(Mesh& mesh, const Cylinder& cylinder) {
    add_grid(mesh, cylinder.segments, 1, [&](glm::dvec2 uv) {
        return GridVertex{around_y(uv.x) * cylinder.radius + glm::dvec3(0, (uv.y - 0.5) * cylinder.height, 0),
                          around_y(uv.x), uv};
    });
    add_cap(mesh, cylinder, 1);
    add_cap(mesh, cylinder, -1);
}

constexpr int cone_rings = 16;  // With one ring, the normals at the tip would streak the whole side.

void add_shape(Mesh& mesh, const Cone& cone) {
    add_grid(mesh, cone.segments, cone_rings, [&](glm::dvec2 uv) {
        return GridVertex{around_y(uv.x) * cone.radius * (1 - uv.y) + glm::dvec3(0, (uv.y - 0.5) * cone.height, 0),
                          around_y(uv.x) * cone.height + glm::dvec3(0, cone.radius, 0), uv};
    });
    add_cap(mesh, cone, -1);
}

void add_shape(Mesh& mesh, const Torus& torus) {
    add_grid(mesh, torus.segments, std::max(torus.segments / 2, 3), [&](glm::dvec2 uv) {
        const glm::dvec2 tube = -on_circle(uv.y);
        const glm::dvec3 normal = around_y(uv.x) * tube.x + glm::dvec3(0, tube.y, 0);
        return GridVertex{around_y(uv.x) * torus.radius + normal * torus.tube_radius, normal, uv};
    });
}

void add_terrain(Mesh& mesh, const Terrain& terrain, const FileData* image) {
    const Raster<float> heights = terrain_heights(terrain, image);
    const int last = terrain.segments;
    const auto height = [&](int x, int y) { return (double(heights.at(x, y)) - 0.5) * terrain.height; };
    add_grid(mesh, last, last, [&](glm::dvec2 uv) {
        const glm::ivec2 at(glm::round(uv * double(last)));
        const glm::ivec2 low = glm::max(at - 1, 0), high = glm::min(at + 1, last);
        const glm::dvec2 rise(height(high.x, at.y) - height(low.x, at.y), height(at.x, high.y) - height(at.x, low.y));
        const glm::dvec2 slope = rise / (glm::dvec2(high - low) * terrain.size / double(last));
        return GridVertex{{(uv.x - 0.5) * terrain.size.x, height(at.x, at.y), (0.5 - uv.y) * terrain.size.y},
                          {-slope.x, 1, slope.y},
                          uv};
    });
}

void add_vertices(Mesh& mesh, const Vertices& vertices, Topology topology, double line_width) {
    mesh.topology = topology;
    mesh.line_width = float(line_width);
    mesh.set_positions(vertices.positions);
    for (const glm::dvec3& normal : vertices.normals) mesh.normals.push_back(normalize_or(normal, {0, 0, 1}));
    mesh.uvs[0].assign(vertices.uvs.begin(), vertices.uvs.end());
    mesh.colors = vertices.colors;
    mesh.indices.assign(vertices.indices.begin(), vertices.indices.end());
}

}  // namespace

Mesh build_shape(const Shape& shape, const FileData* heights) {
    Mesh mesh;
    std::visit(Overloaded{[&](const Terrain& terrain) { add_terrain(mesh, terrain, heights); },
                          [&](const Triangles& triangles) { add_vertices(mesh, triangles, Topology::triangles, 1); },
                          [&](const Lines& lines) { add_vertices(mesh, lines, Topology::lines, lines.width); },
                          [&](const Points& points) { add_vertices(mesh, points, Topology::points, points.size); },
                          [&]<class Solid>(const Solid& solid) {
                              add_shape(mesh, solid);
                              mesh.convex = !std::is_same_v<Solid, Torus>;
                          }},
               shape.type);
    return mesh;
}

std::int64_t count_indices(const Shape& shape) {
    return std::visit(
        []<class Type>(const Type& type) -> std::int64_t {
            if constexpr (std::is_base_of_v<Vertices, Type>) {
                return std::max(std::ssize(type.indices), std::ssize(type.positions));
            } else {
                const std::int64_t columns = type.segments;
                std::int64_t rows = columns;
                if constexpr (std::is_same_v<Type, Box>) rows = 6 * columns;
                if constexpr (std::is_same_v<Type, Sphere> || std::is_same_v<Type, Torus>)
                    rows = std::max<std::int64_t>(columns / 2, 3);
                if constexpr (std::is_base_of_v<Cylinder, Type>) rows = std::is_same_v<Type, Cone> ? cone_rings + 1 : 3;
                return 6 * rows * columns;
            }
        },
        shape.type);
}

}  // namespace tintype
