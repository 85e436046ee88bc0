#include "trace/emitters.hpp"

#include "base/parallel.hpp"

namespace tintype::trace {
namespace {

// The weights of the first corner of each quarter of a triangle, and its scale. The middle one is upside down.
constexpr std::array<glm::vec3, 4> quarters{{{0, 0, 0.5F}, {0.5F, 0, 0.5F}, {0, 0.5F, 0.5F}, {0.5F, 0.5F, -0.5F}}};

glm::vec3 quarter_of(glm::vec3 part, int quarter) {
    return glm::vec3(part.x, part.y, 0) + quarters.at(quarter) * part.z;
}

// A part of a triangle, with the emission over it.
struct Patch {
    glm::vec3 mean{0};
    float mean_square = 0;
    std::vector<Patch> quarters{};
};

Patch measure(const Scene& scene, const Light& triangle, glm::vec3 part, int depth) {
    Patch patch;
    if (depth == 0) {
        const Hit hit{glm::vec2(part) + part.z / 3, triangle.instance, triangle.triangle};
        const glm::vec3 normal = glm::cross(triangle.edge1, triangle.edge2);
        patch.mean = scene.emission_at(hit, normal);
        if (scene.shape_of(hit.instance).views) patch.mean = glm::max(patch.mean, scene.emission_at(hit, -normal));
        patch.mean_square = square(mean_component(patch.mean));
        return patch;
    }
    std::array<Patch, 4> parts;
    for (int i = 0; i < 4; ++i) {
        parts.at(i) = measure(scene, triangle, quarter_of(part, i), depth - 1);
        patch.mean += parts.at(i).mean / 4.0F;
        patch.mean_square += parts.at(i).mean_square / 4;
    }
    // Even samples of a patch that passes this need at most 4 times the paths of perfect ones.
    if (patch.mean_square > 4 * square(mean_component(patch.mean)))
        patch.quarters.assign(std::move_iterator(parts.begin()), std::move_iterator(parts.end()));
    return patch;
}

void add(const Patch& patch, Light light, std::size_t node, std::vector<int>& nodes, std::vector<Light>& lights) {
    if (!patch.quarters.empty()) {
        const std::size_t first = nodes.size();
        nodes[node] = -int(first);
        nodes.resize(first + 4);
        for (int i = 0; i < 4; ++i) {
            Light quarter = light;
            quarter.position += light.edge1 * quarters.at(i).x + light.edge2 * quarters.at(i).y;
            quarter.edge1 *= quarters.at(i).z;
            quarter.edge2 *= quarters.at(i).z;
            quarter.part = quarter_of(light.part, i);
            add(patch.quarters[i], quarter, first + i, nodes, lights);
        }
    } else if (mean_component(patch.mean) * glm::length(glm::cross(light.edge1, light.edge2)) > 0) {
        light.strength = patch.mean;
        lights.push_back(light);
        nodes[node] = int(lights.size());
    }
}

Light light_of(const Scene& scene, std::uint32_t instance, std::uint32_t triangle) {
    const Shape& shape = scene.shape_of(instance);
    const auto [a, b, c] = scene.corners(instance, triangle);
    Light light{};
    light.position = a;
    light.flags = Light::casts_shadows;
    if (shape.casts_shadows) light.flags |= Light::is_hit_by_paths;
    if (shape.views || shape.material.maps[MapId::emissive] || shape.alpha_mode != AlphaMode::opaque)
        light.flags |= Light::varies;
    light.edge1 = b - a;
    light.edge2 = c - a;
    light.front =
        (scene.identities()[instance].traits & Trait::is_double_sided) != 0 ? 0 : scene.placements()[instance].winding;
    light.part = {0, 0, 1};
    light.instance = instance;
    light.triangle = triangle;
    return light;
}

}  // namespace

Emitters::Emitters(const Scene& scene, std::vector<Light>& lights) : roots_(scene.instance_count()) {
    constexpr std::size_t most_triangles = 500'000;  // Paths alone find the rest.
    constexpr double most_points = 2e6;              // Beyond that, maps are read more coarsely than their texels.
    std::vector<Light> triangles;
    std::vector<float> texels;
    double points = 0;
    for (std::uint32_t instance = 0; instance < scene.instance_count(); ++instance) {
        const std::size_t count = scene.shape_of(instance).mesh->triangle_count();
        if ((scene.identities()[instance].traits & Trait::emits) == 0 || triangles.size() + count > most_triangles)
            continue;
        roots_[instance] = std::uint32_t(1 + triangles.size());
        for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
            const bool varies =
                (triangles.emplace_back(light_of(scene, instance, triangle)).flags & Light::varies) != 0;
            texels.push_back(varies ? std::fmin(std::fmax(scene.emission_texels(instance, triangle), 2.0F), 1024.0F)
                                    : 1);
            points += square(texels.back());
        }
    }
    const auto scale = float(std::min(std::sqrt(most_points / points), 1.0));
    std::vector<Patch> patches(triangles.size());
    parallel_for(int(triangles.size()), 1 + int(triangles.size()) / 256, [&](int begin, int end) {
        for (int i = begin; i < end; ++i)
            patches[i] =
                measure(scene, triangles[i], {0, 0, 1}, std::max(int(std::lround(std::log2(texels[i] * scale))), 0));
    });
    nodes_.resize(1 + triangles.size());
    for (std::size_t i = 0; i < triangles.size(); ++i) add(patches[i], triangles[i], 1 + i, nodes_, lights);
}

std::optional<std::uint32_t> Emitters::find(const Hit& hit) const {
    if (roots_.empty() || roots_[hit.instance] == 0) return std::nullopt;
    int node = nodes_[roots_[hit.instance] + hit.triangle];
    for (glm::vec2 at = hit.weights; node < 0;) {
        const int quarter = at.x >= 0.5F ? 1 : at.y >= 0.5F ? 2 : at.x + at.y < 0.5F ? 0 : 3;
        at = (at - glm::vec2(quarters.at(quarter))) / quarters.at(quarter).z;
        node = nodes_[quarter - node];
    }
    return node > 0 ? std::optional(node - 1) : std::nullopt;
}

}  // namespace tintype::trace
