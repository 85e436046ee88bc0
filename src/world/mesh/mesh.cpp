#include "world/mesh/mesh.hpp"

#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "base/vectors.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace tintype {
namespace {

template <class AnyMesh>
void for_each_attribute(AnyMesh& mesh, const auto& visit) {
    visit(mesh.positions);
    visit(mesh.normals);
    visit(mesh.tangents);
    visit(mesh.colors);
    visit(mesh.motion);
    visit(mesh.dual_quaternion_shares);
    for (auto& uvs : mesh.uvs) visit(uvs);
    for (auto& target : mesh.targets) {
        visit(target.positions);
        visit(target.normals);
        visit(target.tangents);
        visit(target.colors);
        for (auto& uvs : target.uvs) visit(uvs);
    }
    for (auto& set : mesh.influences) {
        visit(set.joints);
        visit(set.weights);
    }
}

// Closer to the origin than this, a float still resolves a hundred-thousandth of the mesh's size.
bool is_far_from_origin(const Bounds& bounds) {
    return glm::length(bounds.centre()) > 100 * bounds.diagonal();
}

}  // namespace

std::size_t Mesh::bytes() const {
    std::size_t total = sizeof(Mesh) + std::span(indices).size_bytes();
    for_each_attribute(*this, [&](const auto& values) { total += std::span(values).size_bytes(); });
    return total;
}

std::string Mesh::contents_hash() const {
    std::string hashes;
    const auto add = [&](const auto& values) { hashes += hash_of(values); };
    add(std::array<double, 6>{double(topology), origin.x, origin.y, origin.z, line_width, double(has_back_faces)});
    add(indices);
    for_each_attribute(*this, add);
    return content_hash(hashes);
}

Bounds box_of(std::span<const glm::vec3> points) {
    glm::vec3 low(std::numeric_limits<float>::infinity());
    glm::vec3 high = -low;
    for (const glm::vec3& point : points) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    return {low, high};
}

void Mesh::compute_bounds() {
    std::mutex mutex;
    bounds = {};
    parallel_for(int(positions.size()), 1 << 20, [&](int begin, int end) {
        const Bounds box = box_of(std::span(positions).subspan(begin, end - begin));
        const std::lock_guard lock(mutex);
        bounds.add(box);
    });
    translucent = std::ranges::any_of(colors, [](const glm::vec4& color) { return color.a < 1; });
}

void Mesh::set_positions(std::span<const glm::dvec3> points) {
    Bounds extent;
    for (const glm::dvec3& point : points) extent.add(point);
    origin = is_far_from_origin(extent) ? extent.centre() : glm::dvec3(0);
    positions.resize(points.size());
    std::ranges::transform(points, positions.begin(), [&](glm::dvec3 point) { return glm::vec3(point - origin); });
}

void Mesh::select_vertices(std::span<const std::uint32_t> sources) {
    for_each_attribute(*this, [&](auto& values) {
        if (!values.empty()) values = vector_of(sources, [&](std::uint32_t source) { return values[source]; });
    });
}

MeshPtr finalize_mesh(Mesh mesh, std::string key) {
    mesh.key = std::move(key);
    mesh.compute_bounds();
    if (is_far_from_origin(mesh.bounds)) {
        const glm::vec3 shift = mesh.bounds.centre();
        for (glm::vec3& position : mesh.positions) position -= shift;
        mesh.origin += glm::dvec3(shift);
        mesh.compute_bounds();
    }
    return std::make_shared<const Mesh>(std::move(mesh));
}

glm::vec3 normalize_or(glm::dvec3 vector, glm::vec3 fallback) {
    const double length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? glm::vec3(vector / length) : fallback;
}

std::vector<std::uint32_t> weld_positions(const Mesh& mesh) {
    // Positions that should be equal often differ in their last bits, as at the seam of a sphere.
    const double cell = std::max(mesh.bounds.diagonal() * 0x1p-20, 1e-300);
    std::vector<std::pair<std::uint64_t, std::uint32_t>> order(mesh.positions.size());
    for (std::uint32_t i = 0; i < order.size(); ++i) {
        const glm::u64vec3 grid_cell((glm::dvec3(mesh.positions[i]) - mesh.bounds.low) / cell + 0.37);
        order[i] = {grid_cell.x << 42 | grid_cell.y << 21 | grid_cell.z, i};
    }
    std::sort(order.begin(), order.end());
    std::vector<std::uint32_t> first(order.size());
    for (std::size_t i = 0; i < order.size(); ++i)
        first[order[i].second] =
            i > 0 && order[i].first == order[i - 1].first ? first[order[i - 1].second] : order[i].second;
    return first;
}

void add_flat_normals(Mesh& mesh) {
    if (!mesh.indices.empty()) mesh.select_vertices(std::exchange(mesh.indices, {}));
    mesh.normals.assign(mesh.positions.size(), {0, 0, 1});
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
        const glm::dvec3 a = mesh.positions[3 * i], b = mesh.positions[3 * i + 1], c = mesh.positions[3 * i + 2];
        std::fill_n(&mesh.normals[3 * i], 3, normalize_or(glm::cross(b - a, c - a), {0, 0, 1}));
    }
}

}  // namespace tintype
