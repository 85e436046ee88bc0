#include "world/import/common/import_helpers.hpp"

#include "base/limits.hpp"
#include "base/srgb.hpp"
#include "world/import/common/sanitize.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {

void check_model_size(const FileData& file, std::uint64_t vertices) {
    if (vertices > std::uint64_t{limits::model_vertices})
        throw bad_file(file.name,
                       fmt::format("the model has more vertices than the limit of {}", limits::model_vertices));
}

std::uint32_t checked_index(const std::string& file, double index, std::size_t count, const char* noun) {
    if (index >= 0 && index < double(count)) return std::uint32_t(index);
    throw bad_file(file, fmt::format("index {} is out of range: there are {} {}", index, count, noun));
}

void ModelTally::add_instances(std::size_t count) {
    instances += std::int64_t(count);
    if (instances > limits::scene_mesh_instances)
        throw bad_file(file.name,
                       fmt::format("the model places more meshes than the limit of {}", limits::scene_mesh_instances));
}

glm::vec4 linear_vertex_color(glm::vec4 encoded) {
    encoded = glm::clamp(encoded, 0.0F, 1.0F);
    return {srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b), encoded.a};
}

void drop_unused_vertices(Mesh& mesh) {
    if (mesh.indices.empty()) return;
    const std::vector<std::uint32_t> used = compact_indices(mesh.indices);
    if (used.size() < mesh.positions.size()) mesh.select_vertices(used);
}

MeshPtr finish_imported_mesh(Mesh mesh, const FileData& file, std::size_t mesh_index, bool is_split) {
    if (!sanitize_attributes(mesh)) throw bad_file(file.name, "a position is a NaN or an infinity");
    // 3D scanners that do not use alpha write 0 for it.
    if (std::ranges::all_of(mesh.colors, [](const glm::vec4& color) { return color.a == 0; }))
        for (glm::vec4& color : mesh.colors) color.a = 1;
    // With one-pixel points, a point cloud would look like dust.
    if (mesh.topology == Topology::points) mesh.line_width = mesh.index_count() < 100'000 ? 3 : 2;
    return finalize_mesh(std::move(mesh), fmt::format("{}/{}{}", file.hash, is_split ? "part " : "", mesh_index));
}

Model single_node_model(std::vector<Primitive> primitives, const FileData& file) {
    if (primitives.empty()) throw bad_file(file.name, "the model has nothing to draw");
    return {.nodes = {{.name = unnamed_part, .primitives = std::move(primitives)}}, .scenes = {{.roots = {0}}}};
}

InfluenceTable::InfluenceTable(const FileData& file, std::size_t vertices, std::size_t fallback_joint)
    : counts_(vertices), fallback_joint_(fallback_joint) {
    if (fallback_joint >= 65535) throw bad_file(file.name, "a mesh has more bones than the limit of 65534");
}

void InfluenceTable::add(std::size_t vertex, std::size_t joint, float weight) {
    if (!(weight > 0)) return;
    int slot = counts_[vertex];
    const auto weight_at = [&](int k) -> float& { return sets_[k / 4].weights[vertex][k % 4]; };
    if (slot < limits::vertex_joints) {
        ++counts_[vertex];
    } else {
        slot = 0;
        for (int k = 1; k < limits::vertex_joints; ++k)
            if (weight_at(k) < weight_at(slot)) slot = k;
        if (weight_at(slot) >= weight) return;
    }
    if (slot / 4 == std::ssize(sets_))
        sets_.push_back({std::vector(counts_.size(), glm::u16vec4(0)), std::vector(counts_.size(), glm::vec4(0))});
    sets_[slot / 4].joints[vertex][slot % 4] = std::uint16_t(joint);
    weight_at(slot) = weight;
}

std::vector<Influences> InfluenceTable::take() {
    for (std::size_t vertex = 0; vertex < counts_.size(); ++vertex)
        if (counts_[vertex] == 0) add(vertex, fallback_joint_, 1);
    return std::move(sets_);
}

void drop_black_colors(Mesh& mesh) {
    if (std::ranges::all_of(mesh.colors, [](glm::vec3 color) { return color == glm::vec3(0); })) mesh.colors.clear();
}

std::optional<std::string> decode_base64(std::string_view text) {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::int8_t, 256> values{};
    values.fill(-1);
    for (std::size_t i = 0; i < alphabet.size(); ++i) values[alphabet[i]] = std::int8_t(i);
    std::string bytes;
    std::uint32_t bits = 0;
    int bit_count = 0;
    for (const unsigned char letter : text) {
        if (letter == '=' || std::isspace(letter) != 0) continue;
        if (values[letter] < 0) return std::nullopt;
        bits = bits << 6 | std::uint32_t(values[letter]);
        bit_count += 6;
        if (bit_count >= 8) bytes += char(bits >> (bit_count -= 8));
    }
    return bytes;
}

}  // namespace tintype
