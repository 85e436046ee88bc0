#include "world/import/ply/ply.hpp"

#include "world/import/common/import_helpers.hpp"
#include "world/import/common/phong_material.hpp"
#include "world/import/common/polygons.hpp"
#include "world/import/common/sanitize.hpp"
#include "world/import/ply/ply_file.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

// The columns of a row that hold the components of one vector, such as x, y and z.
template <int Size>
class PlyColumns {
public:
    using Names = std::initializer_list<std::string_view>;

    PlyColumns(const PlyElement& element, std::initializer_list<Names> components) {
        for (const Names& names : components)
            if (const auto column = element.find(names); column && !element.properties[*column].length_type)
                columns_.push_back(*column);
    }

    explicit operator bool() const { return columns_.size() == Size; }
    std::size_t first() const { return columns_.front(); }

    glm::vec<Size, double> read(const PlyFile::Row& row) const {
        glm::vec<Size, double> value(0);
        for (int i = 0; i < Size; ++i) value[i] = row[columns_[i]].front();
        return value;
    }

private:
    std::vector<std::size_t> columns_;
};

// Gathers the colours of an element's rows.
class PlyColors {
public:
    explicit PlyColors(const PlyElement& element)
        : element_(element),
          rgb_(element, {{"red", "r", "diffuse_red"}, {"green", "g", "diffuse_green"}, {"blue", "b", "diffuse_blue"}}),
          alpha_(element, {{"alpha", "a", "diffuse_alpha"}}),
          harmonics_(element, {{"f_dc_0"}, {"f_dc_1"}, {"f_dc_2"}}) {}

    bool is_of_splats() const { return bool(harmonics_); }

    void add(const PlyFile::Row& row) {
        constexpr double first_harmonic = 0.28209479177387814;  // 1 / (2 sqrt(pi))
        if (!rgb_ && harmonics_)
            colors_.push_back(linear_vertex_color({0.5 + first_harmonic * harmonics_.read(row), 1}));
        if (rgb_) colors_.emplace_back(rgb_.read(row), alpha_ ? alpha_.read(row).x : 1);
    }

    std::vector<glm::vec4> take() {
        if (!rgb_) return std::move(colors_);
        glm::vec4 highest(0);
        for (const glm::vec4& color : colors_) highest = glm::max(highest, color);
        const glm::vec4 white(glm::vec3(full_scale(rgb_.first(), std::max({highest.r, highest.g, highest.b}))),
                              alpha_ ? full_scale(alpha_.first(), highest.a) : 1);
        for (glm::vec4& color : colors_) color = linear_vertex_color(color / white);
        return std::move(colors_);
    }

private:
    // The value that means full intensity. Files store 0 to 255 in every type, floats included.
    float full_scale(std::size_t property, float highest) const {
        if (element_.properties[property].type >= PlyType::float32 && is_unit_range_color(highest)) return 1;
        return highest > 255 ? 65535 : 255;
    }

    const PlyElement& element_;
    PlyColumns<3> rgb_;
    PlyColumns<1> alpha_;
    PlyColumns<3> harmonics_;  // A Gaussian splat's colour, averaged over all directions.
    std::vector<glm::vec4> colors_;
};

class PlyImporter {
public:
    PlyImporter(const FileData& file, ModelFiles& files) : file_(file), files_(files), ply_(file) {}

    Model import() {
        for (const PlyElement& element : ply_.elements())
            if (element.name == "vertex") vertex_count_ = element.count;
        check_model_size(file_, vertex_count_);
        for (const PlyElement& element : ply_.elements()) {
            if (element.count == 0) continue;
            if (element.name == "vertex")
                read_vertices(element);
            else if (element.name == "face" || element.name == "tristrips")
                read_faces(element);
            else
                read_other(element);
        }
        ply_.expect_end();
        if (points_.size() != vertex_count_) throw bad_file(file_.name, "the header declares the vertices twice");

        if (!face_ends_.empty()) {
            add_faces();
        } else if (!edges_.empty()) {
            add_mesh(indexed_mesh(Topology::lines, std::move(edges_)), 0);
        } else {
            add_points();
        }
        Model model = single_node_model(std::move(primitives_), file_);
        model.warnings = std::move(warnings_);
        return model;
    }

private:
    using Indices = std::vector<std::uint32_t>;

    void read_vertices(const PlyElement& element) {
        const PlyColumns<3> position(element, {{"x"}, {"y"}, {"z"}});
        const PlyColumns<3> normal(element, {{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}});
        const PlyColumns<2> uv(element, {{"s", "u", "texture_u", "texture_s"}, {"t", "v", "texture_v", "texture_t"}});
        if (!position) throw bad_file(file_.name, "the vertices lack one of the properties x, y and z");
        if (!points_.empty()) throw bad_file(file_.name, "the header declares the vertices twice");
        PlyColors colors(element);
        points_.reserve(element.count);
        for (std::size_t i = 0; i < element.count; ++i) {
            const PlyFile::Row& row = ply_.next_row(element);
            points_.push_back(position.read(row));
            if (normal) normals_.emplace_back(normal.read(row));
            if (uv) uvs_.emplace_back(uv.read(row));
            colors.add(row);
        }
        colors_ = colors.take();
        if (!colors.is_of_splats()) return;
        normals_.clear();
        warnings_.push_back(
            warning_at({file_.name}, "Gaussian splats are not drawn; each is shown as a coloured point"));
    }

    std::uint32_t vertex_index(double index) const {
        if (std::isnan(index) || index < 0 || index >= double(vertex_count_))
            ply_.fail(fmt::format("index {} is out of range: there are {} vertices", index, vertex_count_));
        return std::uint32_t(index);
    }

    void add_face(std::span<const double> indices) {
        for (const double index : indices) corners_.push_back(vertex_index(index));
        check_model_size(file_, corners_.size());
        face_ends_.push_back(std::uint32_t(corners_.size()));
    }

    // An index of -1 starts a new strip.
    void add_strips(const std::vector<double>& indices) {
        for (std::size_t i = 0, length = 0; i < indices.size(); ++i) {
            length = indices[i] == -1 ? 0 : length + 1;
            if (length >= 3) add_face(std::array{indices[i - 1 - length % 2], indices[i - 2 + length % 2], indices[i]});
        }
    }

    void read_faces(const PlyElement& element) {
        const auto indices = element.find({"vertex_indices", "vertex_index"}), uvs = element.find({"texcoord"});
        if (!indices) throw bad_file(file_.name, "the faces lack the property vertex_indices");
        if (!face_ends_.empty()) throw bad_file(file_.name, "the header declares the faces twice");
        const PlyColumns<1> texture(element, {{"texnumber"}});
        PlyColors colors(element);
        for (std::size_t i = 0; i < element.count; ++i) {
            const PlyFile::Row& row = ply_.next_row(element);
            if (element.name == "tristrips") {
                add_strips(row[*indices]);
                continue;
            }
            add_face(row[*indices]);
            colors.add(row);
            if (texture) face_textures_.push_back(texture.read(row).x);
            if (!uvs) continue;
            for (std::size_t k = 0; k + 1 < row[*uvs].size(); k += 2)
                corner_uvs_.emplace_back(row[*uvs][k], row[*uvs][k + 1]);
            corner_uvs_.resize(corners_.size(), glm::vec2(0));
        }
        // When there are vertex colours too, face colours are usually just the exporter's default.
        if (colors_.empty()) face_colors_ = colors.take();
    }

    void read_other(const PlyElement& element) {
        const PlyColumns<2> ends(element, {{"vertex1"}, {"vertex2"}});
        for (std::size_t i = 0; i < element.count; ++i) {
            const PlyFile::Row& row = ply_.next_row(element);
            if (element.name == "edge" && ends)
                edges_.insert(edges_.end(), {vertex_index(ends.read(row).x), vertex_index(ends.read(row).y)});
        }
    }

    // A mesh of only the vertices that `indices` uses, so that its origin is chosen from those alone.
    Mesh indexed_mesh(Topology topology, Indices indices) const {
        Mesh mesh = mesh_of(topology, compact_indices(indices));
        mesh.indices = std::move(indices);
        return mesh;
    }

    Mesh mesh_of(Topology topology, const Indices& selection) const {
        const auto gather = [&]<class Value>(const std::vector<Value>& values) {
            std::vector<Value> result(values.empty() ? 0 : selection.size());
            for (std::size_t i = 0; i < result.size(); ++i) result[i] = values[selection[i]];
            return result;
        };
        Mesh mesh{.topology = topology, .normals = gather(normals_), .uvs = {gather(uvs_)}, .colors = gather(colors_)};
        mesh.set_positions(gather(points_));
        return mesh;
    }

    // Depth cameras write a NaN for each pixel in which they saw nothing.
    void add_points() {
        Indices valid;
        for (std::uint32_t i = 0; i < points_.size(); ++i)
            if (!glm::any(glm::isnan(points_[i]))) valid.push_back(i);
        if (!valid.empty()) add_mesh(mesh_of(Topology::points, valid), 0);
    }

    // The triangles that share a texture. `uvs` and `colors` are per corner, and empty when the file has none.
    struct Triangles {
        Indices vertices;
        std::vector<glm::vec2> uvs;
        std::vector<glm::vec4> colors;
    };

    std::map<std::size_t, Triangles> triangulate() const {
        std::map<std::size_t, Triangles> by_texture;
        Triangulator triangulator;
        std::vector<glm::dvec3> outline;
        const std::size_t textures = ply_.texture_names().size();
        for (std::size_t face = 0, start = 0; face < face_ends_.size(); start = face_ends_[face++]) {
            const double texture = face_textures_.empty() ? 0 : face_textures_[face];
            Triangles& triangles =
                by_texture[texture >= 0 && texture < double(textures) ? std::size_t(texture) : textures];
            outline.clear();
            for (std::size_t i = start; i < face_ends_[face]; ++i) outline.push_back(points_[corners_[i]]);
            for (const std::uint32_t corner : triangulator.split(outline)) {
                triangles.vertices.push_back(corners_[start + corner]);
                if (!corner_uvs_.empty()) triangles.uvs.push_back(corner_uvs_[start + corner]);
                if (!face_colors_.empty()) triangles.colors.push_back(face_colors_[face]);
            }
        }
        return by_texture;
    }

    void add_faces() {
        for (auto& [texture, triangles] : triangulate()) {
            if (triangles.vertices.empty()) continue;
            if (triangles.uvs.empty() && triangles.colors.empty()) {
                add_mesh(indexed_mesh(Topology::triangles, std::move(triangles.vertices)), texture);
                continue;
            }
            Mesh mesh = mesh_of(Topology::triangles, triangles.vertices);
            if (!triangles.uvs.empty()) mesh.uvs[0] = std::move(triangles.uvs);
            if (!triangles.colors.empty()) mesh.colors = std::move(triangles.colors);
            add_mesh(std::move(mesh), texture);
        }
    }

    void add_mesh(Mesh mesh, std::size_t texture) {
        MaterialPtr material = default_material(mesh);
        if (texture < ply_.texture_names().size() && !mesh.uvs[0].empty()) {
            const FileData& image = files_.read(ply_.texture_names()[texture], ModelFiles::Kind::image, {file_.name});
            material = convert_material({.diffuse_map = Texture{ImageTexture{.from_model = image}}});
            mesh.colors.clear();  // A scan repeats the texture's colours in its vertices.
        }
        primitives_.push_back({finish_imported_mesh(std::move(mesh), file_, primitives_.size()), material});
    }

    const FileData& file_;
    ModelFiles& files_;
    PlyFile ply_;
    std::size_t vertex_count_ = 0;
    std::vector<glm::dvec3> points_;
    std::vector<glm::vec3> normals_;
    std::vector<glm::vec2> uvs_;
    std::vector<glm::vec4> colors_;
    Indices corners_;    // The vertex indices of all faces, concatenated.
    Indices face_ends_;  // Where each face ends in `corners_`.
    std::vector<glm::vec2> corner_uvs_;
    std::vector<glm::vec4> face_colors_;
    std::vector<double> face_textures_;
    Indices edges_;
    std::vector<Primitive> primitives_;
    Diagnostics warnings_;
};

}  // namespace

Model import_ply(const FileData& file, ModelFiles& files) {
    return PlyImporter(file, files).import();
}

}  // namespace tintype
