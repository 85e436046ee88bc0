#include "world/import/assimp/collada.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "world/import/common/import_helpers.hpp"
#include "world/import/common/polygons.hpp"
#include "world/import/common/text_scanner.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <sstream>

namespace tintype {
namespace {

std::vector<double> collada_numbers(pugi::xml_node element, const std::string& file) {
    const FileData content{file, element.child_value()};
    TextScanner text(content, TextScanner::Syntax::plain);
    std::vector<double> numbers;
    for (std::string_view word; !(word = text.next_word_across_lines()).empty();) {
        numbers.push_back(parse_number(word).value_or(NAN));
        if (!std::isfinite(numbers.back())) throw bad_file(file, "expected a number, not " + in_quotes(word));
    }
    return numbers;
}

// A polygon with holes is <ph>, which holds a <p> and an <h> for each hole. It becomes one <p>.
class HoleBridger {
public:
    HoleBridger(pugi::xml_node mesh, const std::string& file) : file_(file) {
        const std::string url =
            mesh.child("vertices").find_child_by_attribute("semantic", "POSITION").attribute("source").as_string("#");
        const pugi::xml_node source = mesh.find_child_by_attribute("id", url.substr(url.empty() ? 0 : 1).c_str());
        positions_ = collada_numbers(source.child("float_array"), file);
        stride_ = std::max(source.child("technique_common").child("accessor").attribute("stride").as_uint(), 3U);
    }

    void rewrite(pugi::xml_node polygons) const {
        std::size_t inputs = 1;
        for (const pugi::xml_node input : polygons.children("input"))
            inputs = std::max(inputs, std::size_t{input.attribute("offset").as_uint()} + 1);
        const std::size_t offset = polygons.find_child_by_attribute("semantic", "VERTEX").attribute("offset").as_uint();
        for (pugi::xml_node polygon = polygons.child("ph"); polygon; polygon = polygon.next_sibling("ph")) {
            const std::string text = bridged(polygon, inputs, std::min(offset, inputs - 1));
            polygon.remove_children();
            polygon.set_name("p");
            polygon.text() = text.c_str();
        }
    }

private:
    // Each corner has `inputs` indices, and that of its position is at `offset`.
    std::string bridged(pugi::xml_node polygon, std::size_t inputs, std::size_t offset) const {
        std::vector<std::vector<std::uint32_t>> rings;
        std::vector<glm::dvec3> points;
        std::vector<std::string> corners;
        for (const pugi::xml_node element : polygon) {
            const std::vector<double> indices = collada_numbers(element, file_);
            rings.emplace_back();
            for (std::size_t i = 0; i + inputs <= indices.size(); i += inputs) {
                const std::size_t index =
                    checked_index(file_, indices[i + offset], positions_.size() / stride_, "vertices");
                const double* position = &positions_[index * stride_];
                rings.back().push_back(std::uint32_t(points.size()));
                points.emplace_back(position[0], position[1], position[2]);
                corners.push_back(fmt::format("{:.0f} ", fmt::join(std::span(&indices[i], inputs), " ")));
            }
        }
        if (rings.size() > limits::polygon_holes)
            throw bad_file(file_, fmt::format("a polygon has more holes than the limit of {}", limits::polygon_holes));
        std::string text;
        if (!rings.empty())
            for (const std::uint32_t corner : bridge_holes(points, std::move(rings))) text += corners[corner];
        return text.substr(0, text.size() - 1);
    }

    const std::string& file_;
    std::vector<double> positions_;
    std::size_t stride_;
};

}  // namespace

FileData normalize_collada(const FileData& file) {
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer(file.bytes.data(), file.bytes.size(), pugi::parse_default | pugi::parse_trim_pcdata);
    if (!parsed) {
        const auto line = int(std::ranges::count(file.bytes.substr(0, parsed.offset), '\n')) + 1;
        throw bad_input({.where = {file.name, line},
                         .message = "the file is cut short or damaged: " + lowercase(parsed.description())});
    }
    // This matrix is optional, but without it assimp collapses the mesh.
    for (const pugi::xpath_node& skin : document.select_nodes("/COLLADA/*/controller/skin[not(bind_shape_matrix)]"))
        skin.node().prepend_child("bind_shape_matrix").text() = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1";
    for (const pugi::xpath_node& mesh : document.select_nodes("/COLLADA/*/geometry/mesh[polygons/ph]")) {
        const HoleBridger bridger(mesh.node(), file.name);
        for (const pugi::xml_node polygons : mesh.node().children("polygons")) bridger.rewrite(polygons);
    }
    std::ostringstream text;
    document.save(text, "", pugi::format_raw, pugi::encoding_utf8);
    return FileData::of(file.name, std::move(text).str());
}

}  // namespace tintype
