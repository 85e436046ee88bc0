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
    f.add("size", slot::number_or_vector(size, positive), "Along u and v, in metres.");
    f.add("segments", slot::integer(segments, grid_segments), "Cells along each side.");
}

void Box::describe(Fields& f) {
    f.add("size", slot::number_or_vector(size, positive), "In metres.");
    f.add("segments", slot::integer(segments, {.min = 1, .max = 1024}), "Cells along each edge.");
}

void Sphere::describe(Fields& f) {
    f.add("radius", slot::number(radius, positive), "In metres.");
    f.add("segments", slot::integer(segments, round_segments), "Faces around the equator.");
}

void Cylinder::describe(Fields& f) {
    f.add("radius", slot::number(radius, positive), "In metres.");
    f.add("height", slot::number(height, positive), "In metres.");
    f.add("segments", slot::integer(segments, round_segments), "Faces around the side.");
}

void Torus::describe(Fields& f) {
    f.add("radius", slot::number(radius, positive), "From the centre to the middle of the tube, in metres.");
    f.add("tube_radius", slot::number(tube_radius, positive), "In metres.");
    f.add("segments", slot::integer(segments, round_segments), "Faces around the ring; the tube gets half as many.");
}

void Terrain::describe(Fields& f) {
    f.add("size", slot::number_or_vector(size, positive), "Along X and Z, in metres.");
    f.add("height", slot::number(height, not_negative), "From black to white, in metres; mid grey lies at y = 0.");
    f.add("file", slot::file(file),
          "A height image, whose top row lies toward −Z. Without one, noise gives the heights.");
    f.add("segments", slot::integer(segments, grid_segments), "Cells along each side.");
    f.add("frequency", slot::number(frequency, {.min = 0, .max = 1e4, .exclusive_min = true}),
          "Hills along each side.");
    f.add("octaves", slot::integer(octaves, {.min = 1, .max = 12}), "Layers of ever finer noise.");
    f.add("seed", slot::integer(seed, {.min = 0, .max = 1e9}), "Chooses another landscape.");
}

void Vertices::describe(Fields& f, int vertices_per_primitive) {
    const auto vector = [](auto& item) { return slot::vector(item); };
    const auto color = [](glm::vec4& item) { return slot::color_with_alpha(item); };
    const auto index = [](int& item) { return slot::integer(item, {.min = 0, .max = 1e9}); };
    f.add("positions", slot::list(positions, vector), "In metres.").required();
    describe_attribute(f, "normals", slot::list(normals, vector), normals, positions, "One for each position.");
    describe_attribute(f, "uvs", slot::list(uvs, vector), uvs, positions, "Texture coordinates.");
    describe_attribute(f, "colors", slot::list(colors, color), colors, positions, "They multiply the material's.");
    f.add("indices", slot::list(indices, index), "Positions by number, from 0. By default they are taken in order.");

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
    f.add("width", slot::number(width, stroke_pixels), "In pixels.");
}

void Points::describe(Fields& f) {
    Vertices::describe(f, 1);
    f.add("size", slot::number(size, stroke_pixels), "In pixels.");
}

}  // namespace tintype
