#include "world/import/gltf/mesh.hpp"

#include "world/import/common/sanitize.hpp"
#include "world/import/gltf/draco.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace tintype {
namespace {

using Indices = std::vector<std::uint32_t>;

enum Mode { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

// Converts strips, loops and fans to lists of lines or triangles.
Indices separate_primitives(const Indices& strip, std::int64_t mode) {
    Indices list;
    for (std::size_t i = 0; i + 1 < strip.size(); ++i) {
        if (mode == line_loop || mode == line_strip) list.insert(list.end(), {strip[i], strip[i + 1]});
        if (mode == triangle_strip && i + 2 < strip.size())
            list.insert(list.end(), {strip[i], strip[i + 1 + i % 2], strip[i + 2 - i % 2]});
        if (mode == triangle_fan && i + 2 < strip.size())
            list.insert(list.end(), {strip[i + 1], strip[i + 2], strip[0]});
    }
    if (mode == line_loop && strip.size() > 1) list.insert(list.end(), {strip.back(), strip.front()});
    return list;
}

class PrimitiveReader {
public:
    PrimitiveReader(GltfFile& file, const JsonView& primitive) : file_(file), primitive_(primitive) {
        if (primitive["extensions"]["KHR_draco_mesh_compression"]) draco_ = decode_draco(file, primitive);
    }

    Mesh read(const std::vector<int>& uv_sets) {
        Mesh mesh;
        if (!primitive_["attributes"]["POSITION"]) return mesh;
        vertex_count_ = accessor("POSITION").count();
        if (!read_indices(mesh)) return {};

        mesh.positions = attribute("POSITION", 3, glm::vec3(0), &steps_.position);
        mesh.normals = directions("NORMAL", glm::vec3(0), steps_.normal);
        if (!mesh.normals.empty()) mesh.tangents = directions("TANGENT", glm::vec4(1), steps_.tangent);
        mesh.colors = attribute("COLOR_0", 3, glm::vec4(1), &steps_.color);
        for (std::size_t i = 0; i < uv_sets.size(); ++i) {
            const std::string name = fmt::format("TEXCOORD_{}", uv_sets[i]);
            mesh.uvs.at(i) = attribute(name, 2, glm::vec2(0), &steps_.uvs.at(i));
            if (steps_.uvs.at(i) > 0 && accessor(name).is_integer()) steps_.has_integer_uvs = true;
            for (glm::vec2& uv : mesh.uvs.at(i)) uv.y = 1 - uv.y;  // glTF counts v from the top.
        }
        for (int set = 0; primitive_["attributes"][fmt::format("JOINTS_{}", set)]; ++set)
            mesh.influences.push_back(influences(set));
        for (const JsonView& target : primitive_["targets"].items())
            mesh.targets.push_back(morph_target(target, uv_sets));
        mesh.steps = steps_;
        if (!sanitize_attributes(mesh)) primitive_["attributes"]["POSITION"].fail("a position is a NaN or an infinity");
        return mesh;
    }

private:
    // False when there is nothing to draw.
    bool read_indices(Mesh& mesh) {
        const std::int64_t mode = primitive_["mode"].count(triangles);
        if (mode > triangle_fan) primitive_["mode"].fail(fmt::format("unknown mode {}", mode));
        mesh.topology = mode == points ? Topology::points : mode < triangles ? Topology::lines : Topology::triangles;
        const bool is_list = draco_ || mode == points || mode == lines || mode == triangles;
        Indices& indices = mesh.indices;
        if (draco_) {
            indices = std::move(draco_->indices);
        } else if (primitive_["indices"]) {
            indices = Accessor(file_, primitive_["indices"]).indices();
        } else if (is_list && vertex_count_ % std::size_t(mesh.topology) == 0) {
            return vertex_count_ > 0;
        } else {
            indices.resize(vertex_count_);
            std::iota(indices.begin(), indices.end(), 0);
        }
        if (!is_list) indices = separate_primitives(indices, mode);
        indices.resize(indices.size() - indices.size() % std::size_t(mesh.topology));
        if (indices.empty()) return false;
        if (const std::uint32_t highest = std::ranges::max(indices); highest >= vertex_count_)
            primitive_["indices"].fail(
                fmt::format("index {} is out of range: there are {} vertices", highest, vertex_count_));
        used_ = compact_indices(indices);
        return true;
    }

    Accessor accessor(const std::string& name) const {
        if (draco_ && draco_->attributes.contains(name)) return draco_->attributes.at(name);
        return {file_, primitive_["attributes"][name]};
    }

    // Raises `step` to the accessor's.
    template <class Vector>
    std::vector<Vector> values(const Accessor& source, int min_components, Vector fill, float* step) const {
        if (step != nullptr) *step = std::max(*step, source.step());
        if (source.count() < vertex_count_)
            source.entry()["count"].fail(
                fmt::format("{} elements are too few for {} vertices", source.count(), vertex_count_));
        std::vector<Vector> result = source.read(min_components, fill, used_.empty() ? nullptr : &used_);
        if (used_.empty()) result.resize(vertex_count_);
        return result;
    }

    template <class Vector>
    std::vector<Vector> attribute(const std::string& name, int min_components, Vector fill,
                                  float* step = nullptr) const {
        return primitive_["attributes"][name] ? values(accessor(name), min_components, fill, step)
                                              : std::vector<Vector>();
    }

    // A file may use only a part of its integers' range. The vectors are normalised later, and their step with them.
    template <class Vector>
    std::vector<Vector> directions(const std::string& name, Vector fill, float& step) const {
        std::vector<Vector> result = attribute(name, 3, fill, &step);
        float longest = 0;
        for (std::size_t i = 0; step > 0 && i < result.size(); ++i)
            longest = std::max(longest, glm::length(glm::vec3(result[i])));
        if (longest > 0) step /= longest;
        return result;
    }

    MorphTarget morph_target(const JsonView& entry, const std::vector<int>& uv_sets) {
        const auto offsets = [&]<class Vector>(const std::string& name, int min_components, Vector zero,
                                               float* step = nullptr) {
            return entry[name] ? values(Accessor(file_, entry[name]), min_components, zero, step)
                               : std::vector<Vector>();
        };
        MorphTarget target{offsets("POSITION", 3, glm::vec3(0), &steps_.target_position),
                           offsets("NORMAL", 3, glm::vec3(0), &steps_.target_normal),
                           offsets("TANGENT", 3, glm::vec3(0)), offsets("COLOR_0", 3, glm::vec4(0))};
        for (std::size_t i = 0; i < uv_sets.size(); ++i) {
            target.uvs.at(i) = offsets(fmt::format("TEXCOORD_{}", uv_sets[i]), 2, glm::vec2(0));
            for (glm::vec2& uv : target.uvs.at(i)) uv.y = -uv.y;
        }
        return target;
    }

    Influences influences(int set) {
        Influences result{.weights = values(accessor(fmt::format("WEIGHTS_{}", set)), 4, glm::vec4(0), &steps_.weight)};
        for (const glm::vec4& joints : attribute(fmt::format("JOINTS_{}", set), 4, glm::vec4(0)))
            result.joints.emplace_back(glm::any(glm::isnan(joints)) ? glm::vec4(0)
                                                                    : glm::clamp(joints, 0.0F, 65535.0F));
        return result;
    }

    GltfFile& file_;
    JsonView primitive_;
    std::optional<DracoPrimitive> draco_;
    std::size_t vertex_count_ = 0;
    Quantization steps_;
    Indices used_;  // The vertices that the indices use. Empty means all.
};

}  // namespace

Mesh read_gltf_primitive(GltfFile& file, const JsonView& primitive, const std::vector<int>& uv_sets) {
    return PrimitiveReader(file, primitive).read(uv_sets);
}

}  // namespace tintype
