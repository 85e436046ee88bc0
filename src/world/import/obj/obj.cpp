#include "world/import/obj/obj.hpp"

#include "base/text.hpp"
#include "world/import/common/import_helpers.hpp"
#include "world/import/common/polygons.hpp"
#include "world/import/common/two_sided_faces.hpp"
#include "world/import/obj/obj_file.hpp"

#include <algorithm>
#include <unordered_map>

namespace tintype {
namespace {

// Calls `visit` with each element, its corners and their positions.
void for_each_obj_element(const ObjContents& obj, ObjBatch& batch, const auto& visit) {
    std::vector<glm::dvec3> outline;
    std::size_t start = 0;
    for (const ObjBatch::Element& element : batch.elements) {
        const std::span corners = std::span(batch.corners).subspan(start, element.end - start);
        outline.clear();
        for (const ObjCorner& corner : corners) outline.push_back(obj.points[corner.point]);
        visit(element, corners, outline);
        start = element.end;
    }
}

// Faces of one smoothing group share a normal where they meet, weighted by their angles there (Thürmer and Wüthrich
// 1998). Flat faces get explicit normals only in a mesh where other faces have normals.
void add_missing_obj_normals(ObjContents& obj) {
    std::unordered_map<std::uint64_t, std::uint32_t> shared;
    for (ObjBatch& batch : obj.batches) {
        for (ObjCorner& corner : batch.corners)
            if (corner.normal != obj_no_index && obj.normals[corner.normal] == glm::vec3(0))
                corner.normal = obj_no_index;
        const auto given =
            std::ranges::count_if(batch.corners, [](auto corner) { return corner.normal != obj_no_index; });
        const bool has_smoothing =
            std::ranges::any_of(batch.elements, [](auto element) { return element.smoothing != 0; });
        if (batch.topology != Topology::triangles || given == std::ssize(batch.corners) ||
            (given == 0 && !has_smoothing))
            continue;
        for_each_obj_element(obj, batch, [&](auto element, std::span<ObjCorner> corners, const auto& outline) {
            const glm::vec3 normal = normalize_or(polygon_normal(outline), glm::vec3(0));
            for (std::size_t i = 0, count = corners.size(); i < count; ++i) {
                if (corners[i].normal != obj_no_index) continue;
                auto slot = std::uint32_t(obj.normals.size());
                if (element.smoothing != 0)
                    slot = shared.try_emplace(std::uint64_t{element.smoothing} << 32 | corners[i].point, slot)
                               .first->second;
                if (slot == obj.normals.size()) obj.normals.emplace_back(0);
                const auto towards = [&](std::size_t k) {
                    return normalize_or(outline[k % count] - outline[i], glm::vec3(0));
                };
                const float cosine = glm::dot(towards(i + 1), towards(i + count - 1));
                obj.normals[slot] += normal * std::acos(std::clamp(cosine, -1.0F, 1.0F));
                corners[i].normal = slot;
            }
        });
    }
}

// Splits polygons into triangles and polylines into segments, and returns their corners. Points pass through.
std::vector<ObjCorner> split_obj_elements(const ObjContents& obj, ObjBatch& batch) {
    if (batch.topology == Topology::points) return std::move(batch.corners);
    std::vector<ObjCorner> list;
    list.reserve(batch.corners.size());
    Triangulator triangulator;
    for_each_obj_element(obj, batch, [&](auto, std::span<ObjCorner> corners, const auto& outline) {
        if (batch.topology == Topology::triangles)
            for (const std::uint32_t index : triangulator.split(outline)) list.push_back(corners[index]);
        else
            for (std::size_t i = 1; i < corners.size(); ++i) list.insert(list.end(), {corners[i - 1], corners[i]});
    });
    batch.corners = std::vector<ObjCorner>();
    return list;
}

// Merges identical corners: sets the mesh's indices, and returns its vertices. The vertices made from one point form a
// linked list, newest first. `chain_heads` is scratch space for the lists' heads, all obj_no_index on entry and on
// return.
std::vector<ObjCorner> deduplicate_obj_corners(const std::vector<ObjCorner>& corners, Mesh& mesh,
                                               std::vector<std::uint32_t>& chain_heads) {
    constexpr int max_search_steps = 8;  // The tip of a cone can have any number of normals.
    std::vector<ObjCorner> vertices;
    std::vector<std::uint32_t> chain_next;
    mesh.indices.reserve(corners.size());
    for (const ObjCorner& corner : corners) {
        std::uint32_t vertex = chain_heads[corner.point];
        for (int step = 0; vertex != obj_no_index && vertices[vertex] != corner; ++step)
            vertex = step < max_search_steps ? chain_next[vertex] : obj_no_index;
        if (vertex == obj_no_index) {
            chain_next.push_back(chain_heads[corner.point]);
            vertex = chain_heads[corner.point] = std::uint32_t(vertices.size());
            vertices.push_back(corner);
        }
        mesh.indices.push_back(vertex);
    }
    for (const ObjCorner& vertex : vertices) chain_heads[vertex.point] = obj_no_index;
    return vertices;
}

template <class Value>
std::vector<Value> obj_attribute(const std::vector<ObjCorner>& vertices, std::uint32_t ObjCorner::*index,
                                 const std::vector<Value>& values) {
    std::vector<Value> result;
    for (std::size_t i = 0; i < vertices.size() && !values.empty(); ++i) {
        if (vertices[i].*index == obj_no_index) continue;
        result.resize(vertices.size(), Value(0));
        result[i] = values[vertices[i].*index];
    }
    return result;
}

// What exporters write for faces without a material.
bool is_placeholder_material(const std::string& name) {
    const std::string lowered = lowercase(name);
    return lowered.empty() || lowered == "(null)" || lowered == "none" || lowered == "default";
}

// Objects become roots, and their groups children.
std::size_t node_of_part(const ObjPart& part, Model& model, std::map<ObjPart, std::size_t>& nodes) {
    if (const auto known = nodes.find(part); known != nodes.end()) return known->second;
    if (part.object == part.group && !part.group.empty()) return node_of_part({part.object}, model, nodes);
    std::optional<std::size_t> parent;
    if (!part.object.empty() && !part.group.empty()) parent = node_of_part({part.object}, model, nodes);
    const std::string& name = part.group.empty() ? part.object : part.group;
    return nodes[part] = model.add_node({.name = name.empty() ? unnamed_part : name}, parent);
}

}  // namespace

Model import_obj(const FileData& file, ModelFiles& files) {
    MaterialLibrary library(files);
    ObjContents obj = parse_obj(file, library, files.splits_parts());
    add_missing_obj_normals(obj);

    std::vector<Primitive> primitives;
    std::set<std::string> missing;
    std::vector<std::uint32_t> chain_heads(obj.points.size(), obj_no_index);
    for (ObjBatch& batch : obj.batches) {
        Mesh mesh{.topology = batch.topology};
        const std::vector<ObjCorner> vertices =
            deduplicate_obj_corners(split_obj_elements(obj, batch), mesh, chain_heads);
        mesh.set_positions(obj_attribute(vertices, &ObjCorner::point, obj.points));
        mesh.colors = obj_attribute(vertices, &ObjCorner::point, obj.colors);
        mesh.uvs[0] = obj_attribute(vertices, &ObjCorner::uv, obj.uvs);
        mesh.normals = obj_attribute(vertices, &ObjCorner::normal, obj.normals);

        MaterialPtr material = library.material(batch.material);
        if (!material && !library.empty() && !is_placeholder_material(batch.material) &&
            missing.insert(batch.material).second)
            obj.warnings.push_back(warning_at({file.name, batch.line}, "no library has the material " +
                                                                           in_quotes(batch.material) +
                                                                           "; its faces get the default one"));
        if (!material) material = default_material(mesh, is_placeholder_material(batch.material) ? "" : batch.material);
        primitives.push_back(
            {finish_imported_mesh(std::move(mesh), file, primitives.size(), files.splits_parts()), material});
    }
    if (primitives.empty()) throw bad_file(file.name, "the model has nothing to draw");
    const std::vector<std::size_t> sources = separate_two_sided_faces(primitives);
    Model model{.has_merged_parts = obj.names_parts && !files.splits_parts(), .warnings = std::move(obj.warnings)};
    std::map<ObjPart, std::size_t> nodes;
    for (std::size_t i = 0; i < primitives.size(); ++i) {
        const std::size_t node = node_of_part(obj.batches[sources[i]].part, model, nodes);
        model.nodes[node].primitives.push_back(std::move(primitives[i]));
    }
    return model;
}

}  // namespace tintype
