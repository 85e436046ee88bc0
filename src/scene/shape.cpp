#include "scene/shape.hpp"

#include "base/slots.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

constexpr Range grid_segments{.min = 1, .max = 2048};
constexpr Range round_segments{.min = 3, .max = 2048};
constexpr Range stroke_pixels{.min = 1, .max = 64};

template <class Value>
void describe_attribute(Fields& f, std::string_view key, Slot slot, const std::vector<Value>& values,
                        const std::vector<glm::dvec3>& positions, std::string_view doc) {
    f.add(key, std::move(slot), doc);
    f.rule(key, [&values, &positions] {
        if (values.empty() || values.size() == positions.size()) return std::string();
        return fmt::format("expected one for each of the {} positions, not {}", positions.size(), values.size());
    });
}

}  // namespace

void Quad::describe(Fields& f) {
    f.add("size", slot::number_or_vector(size, positive), "The size along u and v, in metres.");
    f.add("segments", slot::integer(segments, grid_segments), "The number of grid cells along each side.");
}

void Box::describe(Fields& f) {
    f.add("size", slot::number_or_vector(size, positive), "The size along X, Y and Z, in metres.");
    f.add("segments", slot::integer(segments, {.min = 1, .max = 1024}), "The number of grid cells along each edge.");
}

void Sphere::describe(Fields& f) {
    f.add("radius", slot::number(radius, positive), "The radius, in metres.");
    f.add("segments", slot::integer(segments, round_segments), "The number of faces around the equator.");
}

void Cylinder::describe(Fields& f) {
    f.add("radius", slot::number(radius, positive), "The radius, in metres.");
    f.add("height", slot::number(height, positive), "The height, in metres.");
    f.add("segments", slot::integer(segments, round_segments), "The number of faces around the side.");
}

void Torus::describe(Fields& f) {
    f.add("radius", slot::number(radius, positive),
          "The distance from the torus's centre to the middle of the tube, in metres.");
    f.add("tube_radius", slot::number(tube_radius, positive), "The tube's radius, in metres.");
    f.add("segments", slot::integer(segments, round_segments),
          "The number of faces around the ring. The tube gets half as many.");
}

void Terrain::describe(Fields& f) {
    f.add("size", slot::number_or_vector(size, positive), "The size along X and Z, in metres.");
    f.add("height", slot::number(height, not_negative),
          "The height from black to white, in metres. Mid grey lies at y = 0.");
    f.add("file", slot::file(file),
          "A height map, whose top row lies toward −Z. Without one, noise gives the heights.");
    f.add("segments", slot::integer(segments, grid_segments), "The number of grid cells along each side.");
    f.add("frequency", slot::number(frequency, {.min = 0, .max = 1e4, .exclusive_min = true}),
          "The noise's frequency: roughly the number of hills along each side.");
    f.add("octaves", slot::integer(octaves, {.min = 1, .max = 12}),
          "The number of layers of noise, each finer than the last.");
    f.add("seed", slot::integer(seed, {.min = 0, .max = 1e9}),
          "The random seed. Each value gives a different landscape.");
}

void Vertices::describe(Fields& f, int vertices_per_primitive) {
    const auto vector = [](auto& item) { return slot::vector(item); };
    const auto color = [](glm::vec4& item) { return slot::color_with_alpha(item); };
    const auto index = [](int& item) { return slot::integer(item, {.min = 0, .max = 1e9}); };
    f.add("positions", slot::list(positions, vector), "The vertex positions, in metres.").required();
    describe_attribute(f, "normals", slot::list(normals, vector), normals, positions,
                       "The vertex normals, one for each position.");
    describe_attribute(f, "uvs", slot::list(uvs, vector), uvs, positions,
                       "The texture coordinates, one pair for each position.");
    describe_attribute(f, "colors", slot::list(colors, color), colors, positions,
                       "The vertex colours, one for each position. They multiply the material's colour.");
    f.add("indices", slot::list(indices, index),
          "Indices into `positions`, from 0. By default the vertices are used in order.");

    const auto whole_primitives = [vertices_per_primitive](std::size_t count) {
        return count % vertices_per_primitive == 0
                   ? ""
                   : fmt::format("expected a multiple of {} vertices, not {}", vertices_per_primitive, count);
    };
    f.forbid(
        "positions", [this] { return positions.empty(); }, "there are no positions");
    f.rule("positions", [=, this] { return indices.empty() ? whole_primitives(positions.size()) : ""; });
    f.rule("indices", [=, this] {
        for (const int value : indices)
            if (std::size_t(value) >= positions.size())
                return fmt::format("index {} is out of range: there are {} positions", value, positions.size());
        return whole_primitives(indices.size());
    });
}

void Lines::describe(Fields& f) {
    Vertices::describe(f, 2);
    f.add("width", slot::number(width, stroke_pixels), "The lines' width, in pixels.");
}

void Points::describe(Fields& f) {
    Vertices::describe(f, 1);
    f.add("size", slot::number(size, stroke_pixels), "The width of each square, in pixels.");
}

}  // namespace tintype
