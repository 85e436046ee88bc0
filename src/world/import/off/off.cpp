#include "world/import/off/off.hpp"

#include "world/import/common/import_helpers.hpp"
#include "world/import/common/phong_material.hpp"
#include "world/import/common/polygons.hpp"
#include "world/import/common/text_scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tintype {
namespace {

// Converts to linear. Before this, -1 marks a channel that the file omits.
void finish_off_colors(std::vector<glm::vec4>& colors) {
    glm::vec4 highest(-1);
    for (const glm::vec4& color : colors) highest = glm::max(highest, color);
    if (highest.b < 0) colors.clear();
    const glm::vec4 white(glm::vec3(is_unit_range_color(std::max({highest.r, highest.g, highest.b})) ? 1 : 255),
                          is_unit_range_color(highest.a) ? 1 : 255);
    for (glm::vec4& color : colors)
        color = color.b < 0 ? glm::vec4(default_grey, 1)
                            : linear_vertex_color({glm::vec3(color / white), color.a < 0 ? 1 : color.a / white.a});
}

class OffReader {
public:
    explicit OffReader(const FileData& file) : file_(file), text_(file, TextScanner::Syntax::wavefront) {}

    Mesh read() {
        // The letters before OFF tell what a vertex has. ModelNet's files have no space after it.
        const std::string_view header = text_.next_word_across_lines();
        const std::size_t mark = header.find("OFF");
        if (mark == std::string_view::npos)
            throw bad_file(file_.name, "not an OFF file: it does not start with \"OFF\"");
        const std::string_view letters = header.substr(0, mark), joined = header.substr(mark + 3);
        if (letters.find_first_not_of("STCN") != std::string_view::npos || text_.peek_word() == "BINARY")
            text_.fail("only OFF files of text in three dimensions are supported");
        const std::size_t vertex_count = count(joined.empty() ? next_word() : joined), face_count = count(next_word());
        text_.rest_of_line();  // The number of edges.
        check_model_size(file_, vertex_count);
        for (std::size_t i = 0; i < vertex_count; ++i) read_vertex(letters);
        for (std::size_t i = 0; i < face_count; ++i) read_face();
        if (parse_number(text_.next_word_across_lines()))
            text_.fail("the file has more numbers than its header declares");

        mesh_.set_positions(points_);
        finish_off_colors(mesh_.colors);
        finish_off_colors(corner_colors_);
        if (mesh_.indices.empty()) mesh_.topology = Topology::points;
        drop_unused_vertices(mesh_);
        if (!corner_colors_.empty()) {
            mesh_.select_vertices(std::exchange(mesh_.indices, {}));
            mesh_.colors = std::move(corner_colors_);
        }
        return std::move(mesh_);
    }

private:
    std::string_view next_word() {
        const std::string_view word = text_.next_word_across_lines();
        if (word.empty()) text_.fail("the file is cut short");
        return word;
    }

    std::size_t count(std::string_view word) const {
        const double value = text_.number(word);
        if (value < 0 || value >= 1e15 || value != std::floor(value))
            text_.fail("expected a whole number, not " + in_quotes(word));
        return std::size_t(value);
    }

    // Up to four numbers that end the line. A single one is an index into a palette that the file does not hold.
    glm::vec4 color() {
        glm::vec4 color(-1);
        for (int i = 0; i < 4 && !text_.peek_word().empty(); ++i) color[i] = float(text_.finite_number(text_.word()));
        text_.rest_of_line();
        return color;
    }

    void read_vertex(std::string_view letters) {
        points_.push_back(
            {text_.finite_number(next_word()), text_.finite_number(next_word()), text_.finite_number(next_word())});
        if (letters.find('N') != std::string_view::npos) mesh_.normals.emplace_back(text_.point());
        if (letters.find('C') != std::string_view::npos) mesh_.colors.push_back(color());
        text_.rest_of_line();
    }

    void read_face() {
        std::vector<std::uint32_t> corners;
        std::vector<glm::dvec3> outline;
        for (const std::size_t size = count(next_word()); corners.size() < size;) {
            const std::size_t index = count(next_word());
            if (index >= points_.size())
                text_.fail(fmt::format("index {} is out of range: there are {} vertices", index, points_.size()));
            corners.push_back(std::uint32_t(index));
            outline.push_back(points_[index]);
        }
        for (const std::uint32_t corner : triangulator_.split(outline)) mesh_.indices.push_back(corners[corner]);
        check_model_size(file_, mesh_.indices.size());
        corner_colors_.resize(mesh_.indices.size(), color());
    }

    const FileData& file_;
    TextScanner text_;
    Triangulator triangulator_;
    std::vector<glm::dvec3> points_;
    std::vector<glm::vec4> corner_colors_;
    Mesh mesh_;
};

}  // namespace

Model import_off(const FileData& file) {
    Mesh mesh = OffReader(file).read();
    if (mesh.positions.empty()) return single_node_model({}, file);
    const MaterialPtr material = default_material(mesh);
    return single_node_model({{finish_imported_mesh(std::move(mesh), file, 0), material}}, file);
}

}  // namespace tintype
