#include "world/import/fbx/geometry.hpp"

#include "base/vectors.hpp"
#include "world/import/common/polygons.hpp"
#include "world/mesh/deformation.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <utility>

namespace tintype::fbx {
namespace {

struct Corner {
    std::uint32_t index, point, polygon;
};

// One attribute of a mesh. It has a value for each corner, point or polygon, or one for all.
class LayerElement {
public:
    LayerElement(const Document& document, const Record& record, std::string_view values, std::string_view indices)
        : values_(document.numbers(record[values])) {
        const std::string_view mapping = record["MappingInformationType"].text();
        by_ = mapping == "ByPolygonVertex"                                   ? &Corner::index
              : mapping == "ByPolygon"                                       ? &Corner::polygon
              : mapping.starts_with("ByVert") || mapping == "ByControlPoint" ? &Corner::point
                                                                             : nullptr;
        if (record["ReferenceInformationType"].text() != "Direct") indices_ = document.numbers(record[indices]);
    }

    explicit operator bool() const { return !values_.empty(); }

    // Programs write an index of -1 where there is no value.
    template <int Size>
    glm::vec<Size, float> at(const Corner& corner, float otherwise) const {
        glm::vec<Size, float> value(otherwise);
        std::size_t slot = by_ != nullptr ? corner.*by_ : 0;
        if (!indices_.empty()) {
            if (slot >= indices_.size() || !(indices_[slot] >= 0) || indices_[slot] >= 1e15) return value;
            slot = std::size_t(indices_[slot]);
        }
        for (int i = 0; i < Size && slot < values_.size() / Size; ++i) value[i] = float(values_[slot * Size + i]);
        return value;
    }

private:
    std::vector<double> values_, indices_;
    std::uint32_t Corner::*by_;
};

// Offsets of some of a mesh's points.
struct Shape {
    std::vector<std::uint32_t> points;
    std::vector<glm::vec3> offsets;
};

class GeometryBuilder {
public:
    GeometryBuilder(const Document& document, const Object& object, ModelTally& tally)
        : tally_(tally), document_(document), object_(object), is_line_(object.is("Geometry", "Line")),
          normals_(document_, object["LayerElementNormal"], "Normals", "NormalsIndex"),
          colors_(document_, object["LayerElementColor"], "Colors", "ColorIndex") {}

    Geometry build() {
        const std::vector<double> numbers = document_.numbers(object_[is_line_ ? "Points" : "Vertices"]);
        for (std::size_t i = 0; i + 2 < numbers.size(); i += 3) points_.push_back(glm::make_vec3(&numbers[i]));
        chain_heads_.assign(points_.size(), none);
        for (const Record& record : object_.record->children) {
            if (record.name != "LayerElementUV" || uvs_.size() == Mesh().uvs.size()) continue;
            uvs_.emplace_back(document_, record, "UV", "UVIndex");
            geometry_.uv_names.emplace_back(record["Name"].text());
        }
        read_skin();
        read_shapes();
        for (const Batch& batch : read_polygons())
            geometry_.parts.push_back(
                {batch.material, finish_imported_mesh(make_mesh(batch), document_.file, tally_.meshes++)});
        return std::move(geometry_);
    }

private:
    static constexpr std::uint32_t none = ~0U;

    struct Batch {
        std::size_t material;
        Topology topology;
        std::vector<Corner> corners{};
    };

    bool is_point(double index) const { return index >= 0 && index < double(points_.size()); }

    // The last index of each polygon is written as -1 - index.
    std::vector<Batch> read_polygons() {
        const std::vector<double> indices = document_.numbers(object_[is_line_ ? "PointsIndex" : "PolygonVertexIndex"]);
        tally_.add_vertices(indices.size());
        const LayerElement materials(document_, object_["LayerElementMaterial"], "Materials", "MaterialsIndex");
        std::vector<Batch> batches;
        std::map<std::pair<std::size_t, Topology>, std::size_t> batch_indices;
        std::vector<Corner> corners;
        std::vector<glm::dvec3> outline;
        Triangulator triangulator;
        for (std::uint32_t i = 0, polygon = 0; i < indices.size(); ++i) {
            const double point = indices[i] < 0 ? -1 - indices[i] : indices[i];
            corners.push_back({i, checked_index(document_.file.name, point, points_.size(), "vertices"), polygon});
            outline.push_back(points_[corners.back().point]);
            if (indices[i] >= 0 && i + 1 < indices.size()) continue;

            const float slot = materials.at<1>(corners[0], 0).x;
            const std::pair key(slot > 0 && slot < 1e6F ? std::size_t(slot) : 0,
                                Topology(std::min<std::size_t>(corners.size(), is_line_ ? 2 : 3)));
            const auto [known, is_new] = batch_indices.try_emplace(key, batches.size());
            if (is_new) batches.push_back({key.first, key.second});
            std::vector<Corner>& list = batches[known->second].corners;
            if (key.second == Topology::points) list.push_back(corners[0]);
            for (std::size_t k = 1; k < corners.size() && key.second == Topology::lines; ++k)
                list.insert(list.end(), {corners[k - 1], corners[k]});
            if (key.second == Topology::triangles)
                for (const std::uint32_t corner : triangulator.split(outline)) list.push_back(corners[corner]);
            corners.clear();
            outline.clear();
            ++polygon;
        }
        return batches;
    }

    std::optional<glm::dmat4> matrix(const Record& array) const {
        const std::vector<double> values = document_.numbers(array);
        return values.size() == 16 ? std::optional(glm::make_mat4(values.data())) : std::nullopt;
    }

    void read_skin() {
        const std::vector<const Object*> skins = object_.children_of_type("Deformer", "Skin");
        if (skins.empty()) return;
        const Object& skin = *skins[0];
        const std::vector<const Object*> clusters = skin.children_of_type("Deformer", "Cluster");
        if (clusters.empty()) return;
        InfluenceTable table(document_.file, points_.size(), clusters.size());
        const auto for_each_weight = [&](const Object& owner, std::string_view name, const auto& visit) {
            const std::vector<double> points = document_.numbers(owner["Indexes"]),
                                      weights = document_.numbers(owner[name]);
            tally_.add_vertices(points.size() / 4);
            for (std::size_t i = 0; i < std::min(points.size(), weights.size()); ++i)
                if (is_point(points[i])) visit(std::size_t(points[i]), float(weights[i]));
        };
        for (const Object* cluster : clusters) {
            for_each_weight(*cluster, "Weights",
                            [&](std::size_t point, float weight) { table.add(point, geometry_.bones.size(), weight); });
            const std::vector<const Object*> nodes = cluster->children_of_type("Model");
            // The file's "Transform" leads from the mesh's node to the bone, as they stood when they were bound.
            const std::optional<glm::dmat4> to_bone = matrix((*cluster)["Transform"]),
                                            bone = matrix((*cluster)["TransformLink"]);
            geometry_.bones.push_back({nodes.empty() ? nullptr : nodes[0], to_bone.value_or(glm::dmat4(1))});
            if (!geometry_.node_at_binding && to_bone && bone) geometry_.node_at_binding = *bone * *to_bone;
        }
        influences_ = table.take();
        const std::string_view method = skin["SkinningType"].text();
        if (method == "DualQuaternion" || method == "Blend")
            dual_shares_.assign(points_.size(), method == "Blend" ? 0 : 1);
        if (method == "Blend")
            for_each_weight(skin, "BlendWeights", [&](std::size_t point, float weight) {
                dual_shares_[point] = weight > 0 ? std::min(weight, 1.0F) : 0;
            });
    }

    void read_shapes() {
        for (const Object* deformer : object_.children_of_type("Deformer", "BlendShape")) {
            for (const Object* channel : deformer->children_of_type("Deformer", "BlendShapeChannel")) {
                const std::vector<const Object*> shapes = channel->children_of_type("Geometry", "Shape");
                std::vector<double> full_at = document_.numbers((*channel)["FullWeights"]), mask;
                // Blender writes a weight for each point there.
                if (full_at.size() != shapes.size())
                    mask = std::exchange(full_at, std::vector<double>(shapes.size(), 100));
                std::ranges::replace_if(
                    full_at, [](double percent) { return !std::isfinite(percent); }, 100);
                for (const Object* shape : shapes) read_shape(*shape, mask);
                geometry_.channels.push_back({channel, std::move(full_at)});
            }
        }
    }

    void read_shape(const Object& object, const std::vector<double>& mask) {
        const std::vector<double> points = document_.numbers(object["Indexes"]),
                                  offsets = document_.numbers(object["Vertices"]);
        tally_.add_vertices(points.size() + 1);
        Shape& shape = shapes_.emplace_back();
        for (std::size_t i = 0; i < std::min(points.size(), offsets.size() / 3); ++i) {
            if (!is_point(points[i])) continue;
            shape.points.push_back(std::uint32_t(points[i]));
            shape.offsets.emplace_back(glm::make_vec3(&offsets[3 * i]) *
                                       (mask.size() == points.size() ? mask[i] / 100 : 1));
        }
    }

    bool is_same_vertex(const Corner& a, const Corner& b) const {
        const auto has_same_uv = [&](const LayerElement& uvs) { return uvs.at<2>(a, 0) == uvs.at<2>(b, 0); };
        return normals_.at<3>(a, 0) == normals_.at<3>(b, 0) && std::ranges::all_of(uvs_, has_same_uv) &&
               colors_.at<4>(a, 1) == colors_.at<4>(b, 1);
    }

    Mesh make_mesh(const Batch& batch) {
        // The vertices that are made from one point form a linked list, newest first.
        constexpr int max_search_steps = 8;
        Mesh mesh{.topology = batch.topology};
        std::vector<Corner> vertices;
        std::vector<std::uint32_t> chain_next;
        for (const Corner& corner : batch.corners) {
            std::uint32_t vertex = chain_heads_[corner.point];
            for (int step = 0; vertex != none && !is_same_vertex(vertices[vertex], corner); ++step)
                vertex = step < max_search_steps ? chain_next[vertex] : none;
            if (vertex == none) {
                vertex = std::uint32_t(vertices.size());
                chain_next.push_back(std::exchange(chain_heads_[corner.point], vertex));
                vertices.push_back(corner);
            }
            mesh.indices.push_back(vertex);
        }
        gather_attributes(mesh, vertices);

        tally_.add_vertices(vertices.size() * shapes_.size() / 2);
        for (const Shape& shape : shapes_) {
            MorphTarget& target = mesh.targets.emplace_back();
            for (std::size_t i = 0; i < shape.points.size(); ++i) {
                for (std::uint32_t vertex = chain_heads_[shape.points[i]]; vertex != none;
                     vertex = chain_next[vertex]) {
                    target.positions.resize(vertices.size(), glm::vec3(0));
                    target.positions[vertex] = shape.offsets[i];
                }
            }
            // A shape's own normals are often missing or zero.
            if (!target.positions.empty()) add_target_normals(mesh, target);
        }
        for (const Corner& vertex : vertices) chain_heads_[vertex.point] = none;
        return mesh;
    }

    void gather_attributes(Mesh& mesh, const std::vector<Corner>& vertices) const {
        const auto gather = [&](const auto& read) { return vector_of(vertices, read); };
        const auto by_point = [&](const auto& values) {
            return gather([&](Corner corner) { return values[corner.point]; });
        };
        mesh.set_positions(by_point(points_));
        if (normals_) mesh.normals = gather([&](Corner corner) { return normals_.at<3>(corner, 0); });
        if (colors_) mesh.colors = gather([&](Corner corner) { return linear_vertex_color(colors_.at<4>(corner, 1)); });
        drop_black_colors(mesh);
        for (std::size_t set = 0; set < uvs_.size(); ++set)
            if (uvs_[set]) mesh.uvs.at(set) = gather([&](Corner corner) { return uvs_[set].at<2>(corner, 0); });
        for (const Influences& set : influences_)
            mesh.influences.push_back({by_point(set.joints), by_point(set.weights)});
        if (!dual_shares_.empty()) mesh.dual_quaternion_shares = by_point(dual_shares_);
    }

    ModelTally& tally_;
    const Document& document_;
    const Object& object_;
    bool is_line_;
    LayerElement normals_, colors_;
    std::vector<LayerElement> uvs_;
    std::vector<glm::dvec3> points_;
    std::vector<Influences> influences_;  // These three are for each point.
    std::vector<float> dual_shares_;
    std::vector<std::uint32_t> chain_heads_;
    std::vector<Shape> shapes_;
    Geometry geometry_;
};

}  // namespace

Geometry read_geometry(const Document& document, const Object& object, ModelTally& tally) {
    return GeometryBuilder(document, object, tally).build();
}

}  // namespace tintype::fbx
