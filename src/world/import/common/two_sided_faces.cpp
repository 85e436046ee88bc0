#include "world/import/common/two_sided_faces.hpp"

#include "base/hash.hpp"
#include "world/import/common/import_helpers.hpp"

#include <algorithm>
#include <numeric>

namespace tintype {
namespace {

// The two sides of a polygon may be split into different triangles. So a triangle counts as backed if, at each of its
// corners, one that faces the other way covers the same angle.
class BackingTest {
public:
    explicit BackingTest(const std::vector<Primitive>& primitives) {
        for (const Primitive& primitive : primitives) {
            const Mesh& mesh = *primitive.mesh;
            const auto first = std::uint32_t(all_.positions.size());
            const glm::dvec3 shift = mesh.origin - primitives[0].mesh->origin;
            for (const glm::vec3& position : mesh.positions) all_.positions.emplace_back(glm::dvec3(position) + shift);
            for (std::size_t i = 0; i < 3 * mesh.triangle_count(); ++i)
                all_.indices.push_back(first + mesh.vertex_at(i));
        }
        all_.compute_bounds();
        const std::vector<std::uint32_t> welded = weld_positions(all_);
        starts_.resize(welded.size() + 1);
        for (std::uint32_t& index : all_.indices) ++starts_[index = welded[index]];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        corners_.resize(all_.indices.size());
        for (std::uint32_t i = 0; i < corners_.size(); ++i) corners_[--starts_[all_.indices[i]]] = i;
        for (std::size_t i = 0; i < corners_.size(); i += 3)
            normals_.push_back(normalize_or(glm::cross(edge(i, 1), edge(i, 2)), glm::vec3(0)));
    }

    // Triangles are numbered through all primitives.
    bool is_backed(std::size_t triangle) const {
        constexpr std::size_t most_neighbours = 256;  // The middle of a large fan is left to its other corners.
        bool is_tested = false;
        for (std::size_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
            const std::uint32_t vertex = all_.indices[corner];
            const std::span others(&corners_[starts_[vertex]], starts_[vertex + 1] - starts_[vertex]);
            if (others.size() > most_neighbours) continue;
            if (std::ranges::none_of(others, [&](std::uint32_t other) { return covers(other, corner); })) return false;
            is_tested = true;
        }
        return is_tested;
    }

private:
    glm::dvec3 edge(std::size_t corner, std::size_t step) const {
        const std::size_t end = corner - corner % 3 + (corner + step) % 3;
        return glm::dvec3(all_.positions[all_.indices[end]]) - glm::dvec3(all_.positions[all_.indices[corner]]);
    }

    bool covers(std::size_t other, std::size_t corner) const {
        constexpr double opposite = -0.98, rounding = 1e-5;
        const glm::dvec3 normal = normals_[other / 3];
        if (glm::dot(normal, glm::dvec3(normals_[corner / 3])) > opposite) return false;
        const glm::dvec3 inward = glm::normalize(glm::normalize(edge(corner, 1)) + glm::normalize(edge(corner, 2)));
        return glm::dot(glm::cross(glm::normalize(edge(other, 1)), inward), normal) > -rounding &&
               glm::dot(glm::cross(inward, glm::normalize(edge(other, 2))), normal) > -rounding;
    }

    Mesh all_;
    std::vector<glm::vec3> normals_;
    std::vector<std::uint32_t> corners_;  // Sorted by their vertex.
    std::vector<std::uint32_t> starts_;   // Where each vertex begins in `corners_`.
};

MeshPtr with_indices(const MeshPtr& whole, std::vector<std::uint32_t> indices, bool has_back_faces) {
    const std::string key = whole->key + hash_of(indices);
    Mesh part = *whole;
    part.indices = std::move(indices);
    part.has_back_faces = has_back_faces;
    drop_unused_vertices(part);
    return finalize_mesh(std::move(part), key);
}

}  // namespace

std::vector<std::size_t> separate_two_sided_faces(std::vector<Primitive>& primitives) {
    // With one material, it does not matter which side wins.
    if (primitives.size() < 2) return std::vector<std::size_t>(primitives.size());
    const BackingTest test(primitives);
    std::vector<Primitive> result;
    std::vector<std::size_t> sources;
    std::size_t triangle = 0;
    for (const Primitive& primitive : primitives) {
        std::vector<std::uint32_t> single, backed;
        for (std::size_t i = 0; i < primitive.mesh->triangle_count(); ++i)
            std::ranges::copy(primitive.mesh->triangle(i),
                              std::back_inserter(test.is_backed(triangle++) ? backed : single));
        sources.insert(sources.end(), backed.empty() || single.empty() ? 1 : 2, &primitive - primitives.data());
        if (backed.empty()) {
            result.push_back(primitive);
            continue;
        }
        if (!single.empty())
            result.push_back({with_indices(primitive.mesh, std::move(single), false), primitive.material});
        const auto material = std::make_shared<Material>(*primitive.material);
        material->double_sided = false;
        result.push_back({with_indices(primitive.mesh, std::move(backed), true), material});
    }
    primitives = std::move(result);
    return sources;
}

}  // namespace tintype
