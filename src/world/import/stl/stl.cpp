#include "world/import/stl/stl.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/tuning.hpp"
#include "image/unaligned.hpp"
#include "world/import/common/import_helpers.hpp"
#include "world/import/common/phong_material.hpp"
#include "world/import/common/text_scanner.hpp"

#include <fmt/core.h>

#include <cstring>

namespace tintype {
namespace {

// Sizes and offsets in bytes. The header is 80 bytes of text and a count. Each facet is a normal, three vertices and a
// 2-byte attribute.
constexpr std::size_t stl_header_size = 84, stl_facet_size = 50, stl_vertices_offset = 12, stl_attribute_offset = 48;

// Binary files may start with "solid" too. Their count of facets, and most of their numbers, hold zero bytes.
bool is_ascii_stl(const FileData& file) {
    const std::string_view start = file.bytes.substr(0, stl_header_size + stl_facet_size);
    return start.find('\0') == std::string_view::npos &&
           lowercase(TextScanner(file, TextScanner::Syntax::plain).next_word_across_lines()).starts_with("solid");
}

std::size_t count_stl_facets(const FileData& file) {
    if (file.bytes.size() < stl_header_size) throw bad_file(file.name, "the file is cut short, or is not an STL file");
    const std::size_t declared = load_unaligned<std::uint32_t>(&file.bytes[stl_header_size - 4]);
    const std::size_t body = file.bytes.size() - stl_header_size;
    if (declared > body / stl_facet_size)
        throw bad_file(
            file.name,
            fmt::format("the file is cut short: it has {} of its {} triangles", body / stl_facet_size, declared),
            "if it is a text file, save it as UTF-8 with \"solid\" as its first word");
    // The count may be too low: a program that writes to a pipe cannot go back to fill it in.
    return body % stl_facet_size == 0 ? body / stl_facet_size : declared;
}

// A facet's attribute may hold a colour, with 5 bits for each channel. Returns the colour that multiplies the mesh's
// vertex colours.
// - Materialise has red lowest, and the top bit set for the object's colour, which follows "COLOR=" in the header.
// - VisCAM and SolidView have blue lowest, and the top bit set where there is a colour.
std::optional<glm::vec3> read_stl_colors(std::string_view bytes, Mesh& mesh) {
    constexpr unsigned top_bit = 0x8000;
    const std::size_t mark = bytes.substr(0, stl_header_size - 8).find("COLOR=");
    const bool is_materialise = mark != std::string_view::npos;
    const auto attribute = [&](std::size_t i) -> unsigned {
        return load_unaligned<std::uint16_t>(&bytes[stl_header_size + i * stl_facet_size + stl_attribute_offset]);
    };
    const glm::vec4 part_color =
        is_materialise ? linear_vertex_color({glm::vec3(load_unaligned<glm::u8vec3>(&bytes[mark + 6])) / 255.0F, 1})
                       : glm::vec4(default_grey, 1);
    const auto color = [&](unsigned bits) {
        if (((bits & top_bit) != 0) == is_materialise) return part_color;
        const glm::vec4 facet = glm::vec4(bits & 31, bits >> 5 & 31, bits >> 10 & 31, 31) / 31.0F;
        return linear_vertex_color(is_materialise ? facet : glm::vec4(facet.b, facet.g, facet.r, 1));
    };
    std::size_t same_count = 0;
    while (same_count < mesh.triangle_count() && attribute(same_count) == attribute(0)) ++same_count;
    // One byte throughout is only padding.
    if (same_count == mesh.triangle_count())
        return attribute(0) == 0 || (!is_materialise && attribute(0) % 0x101 == 0) ? part_color : color(attribute(0));
    bool has_colors = is_materialise;
    for (std::size_t i = 0; i < mesh.triangle_count() && !has_colors; ++i) has_colors = (attribute(i) & top_bit) != 0;
    if (!has_colors) return std::nullopt;

    mesh.colors.reserve(mesh.positions.size());
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i)
        mesh.colors.insert(mesh.colors.end(), 3, color(attribute(i)));
    return glm::vec3(1);
}

Mesh read_binary_stl(const FileData& file) {
    const std::size_t facets = count_stl_facets(file);
    check_model_size(file, 3 * facets);
    Mesh mesh;
    resize_large(mesh.positions, 3 * facets);
    parallel_for(int(facets), 1 << 16, [&](int begin, int end) {
        for (std::size_t i = begin; i < std::size_t(end); ++i)
            std::memcpy(&mesh.positions[3 * i], &file.bytes[stl_header_size + i * stl_facet_size + stl_vertices_offset],
                        3 * sizeof(glm::vec3));
    });
    return mesh;
}

struct Solid {
    std::string name;
    std::size_t first_vertex;
};

Mesh read_ascii_stl(const FileData& file, std::vector<Solid>& solids) {
    TextScanner text(file, TextScanner::Syntax::plain);
    std::vector<glm::dvec3> points;
    std::size_t facet_start = 0;
    bool closed = false;
    for (std::string word; !(word = lowercase(text.next_word_across_lines())).empty();) {
        if (word == "vertex") {
            points.push_back(text.point());
        } else if (word == "endfacet") {
            if (points.size() != facet_start + 3)
                text.fail(fmt::format("a facet has 3 vertices, and this one has {}", points.size() - facet_start));
            facet_start = points.size();
            check_model_size(file, points.size());
        } else if (word == "facet") {
            closed = false;
        } else if (word.starts_with("solid") || word.starts_with("endsolid") ||
                   (word == "end" && lowercase(text.peek_word()) == "solid")) {
            closed = word.starts_with("end");
            // In a single-line file, the first facet follows the solid's name.
            std::vector<std::string> name;
            while (!text.peek_word().empty() && (closed || lowercase(text.peek_word()) != "facet"))
                name.emplace_back(text.word());
            if (!closed) solids.push_back({join(name, " "), facet_start});
        }
    }
    if (!closed || points.size() != facet_start) text.fail("the file is cut short: it does not end with \"endsolid\"");
    Mesh mesh;
    mesh.set_positions(points);
    return mesh;
}

Model split_into_solids(const Mesh& whole, const std::vector<Solid>& solids, const MaterialPtr& material,
                        const FileData& file) {
    Model model;
    for (std::size_t i = 0; i < solids.size(); ++i) {
        const auto first = whole.positions.begin() + std::ptrdiff_t(i == 0 ? 0 : solids[i].first_vertex);
        const auto end = i + 1 < solids.size() ? whole.positions.begin() + std::ptrdiff_t(solids[i + 1].first_vertex)
                                               : whole.positions.end();
        if (first == end) continue;
        Mesh mesh{.positions = {first, end}};
        mesh.origin = whole.origin;
        model.add_node({.name = solids[i].name.empty() ? unnamed_part : solids[i].name,
                        .primitives = {{finish_imported_mesh(std::move(mesh), file, i, true), material}}});
    }
    return model;
}

}  // namespace

Model import_stl(const FileData& file, bool splits_parts) {
    std::vector<Solid> solids;
    const bool is_ascii = is_ascii_stl(file);
    Mesh mesh = is_ascii ? read_ascii_stl(file, solids) : read_binary_stl(file);
    if (mesh.positions.empty()) return single_node_model({}, file);
    const MaterialPtr material =
        convert_material({.diffuse = is_ascii ? std::nullopt : read_stl_colors(file.bytes, mesh)});
    Model model = splits_parts && !solids.empty()
                      ? split_into_solids(mesh, solids, material, file)
                      : single_node_model({{finish_imported_mesh(std::move(mesh), file, 0), material}}, file);
    model.has_merged_parts = !splits_parts && !solids.empty();
    model.stands_on_z = true;
    return model;
}

}  // namespace tintype
