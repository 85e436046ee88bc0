#include "trace/lighting.hpp"

#include <map>

namespace tintype::trace {
namespace {

std::uint64_t key_of(std::uint32_t instance, std::uint32_t triangle) {
    return std::uint64_t{instance} << 32 | triangle;
}

// A part that these points miss is still found by paths, only with more noise.
glm::vec3 mean_emission(const Scene& scene, const Light& triangle, int points) {
    const glm::vec3 normal = glm::cross(triangle.edge1, triangle.edge2);
    glm::vec3 sum(0);
    for (int i = 0; i < points; ++i) {
        const Hit hit{0, point_in_triangle(hammersley(i, points)), triangle.instance, triangle.triangle};
        sum += glm::max(scene.emission_at(hit, normal), scene.emission_at(hit, -normal));
    }
    return sum / float(points);
}

}  // namespace

Lighting::Lighting(const Scene& scene, const LightingSettings& settings)
    : transport(settings.transport), environment(settings.environment) {
    int relief_count = 0;
    const auto make = [&](const tintype::Light& source, bool has_paths) {
        Light light = Light::of(source, settings.origin);
        light.is_hit_by_paths = has_paths && light.has_size() && light.casts_shadows;
        if (relief_count < relief_lights && has_paths) {
            const glm::dvec4 position = source.emitter().homogeneous_position();
            relief_positions[light.relief_index = relief_count++] =
                position - glm::dvec4(settings.origin, 0) * position.w;
        }
        return light;
    };
    if (settings.sun) groups.push_back({LightTree({make(*settings.sun, true)}), true});

    std::map<std::pair<bool, bool>, std::vector<Light>> sorted;
    for (const tintype::Light& source : settings.lights) {
        if (max_component(source.radiance()) <= 0) continue;
        if (source.is_ambient()) {
            (source.shadow == ShadowKind::none ? open_ambient : ambient) += glm::vec3(source.radiance());
            continue;
        }
        const Light light = make(source, transport != Transport::environment);
        sorted[{light.is_distant(), light.has_size()}].push_back(light);
    }
    constexpr std::size_t few_lights = 8;
    for (auto& [kind, lights] : sorted) {
        const bool is_exact = !kind.second && lights.size() <= few_lights;
        groups.push_back({LightTree(std::move(lights)), false, is_exact});
    }
    if (transport == Transport::all) add_emitters(scene);
}

void Lighting::add_emitters(const Scene& scene) {
    constexpr std::size_t most_triangles = 500'000;  // Paths alone find the rest.
    std::vector<Light> lights;
    std::size_t tried = 0;
    for (std::uint32_t instance = 0; instance < scene.instance_count(); ++instance) {
        const Shape& shape = scene.shape_of(instance);
        const Material& material = shape.material;
        const bool may_emit =
            shape.views ? material.model != Model::unlit : max_component(material.factors.emissive) > 0;
        const std::size_t count = shape.mesh->triangle_count();
        if (!may_emit || tried + count > most_triangles) continue;
        tried += count;
        const bool varies = shape.views || material.maps[MapId::emissive] || shape.alpha_mode != AlphaMode::opaque;
        const int points = varies ? int(std::clamp<std::size_t>(4096 / count, 4, 512)) : 1;
        for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
            const auto [a, b, c] = scene.corners(instance, triangle);
            Light light{.kind = Light::Kind::triangle,
                        .position = a,
                        .edge1 = b - a,
                        .edge2 = c - a,
                        .is_hit_by_paths = shape.casts_shadows,
                        .instance = instance,
                        .triangle = triangle};
            light.strength = mean_emission(scene, light, points);
            if (!(mean_component(light.strength) * glm::length(glm::cross(light.edge1, light.edge2)) > 0)) continue;
            emitters_[key_of(instance, triangle)] = std::uint32_t(lights.size());
            lights.push_back(light);
        }
    }
    if (!lights.empty()) groups.push_back({LightTree(std::move(lights))});
}

const Light* Lighting::emitter_at(const Hit& hit) const {
    const auto found = emitters_.find(key_of(hit.instance, hit.triangle));
    return found == emitters_.end() ? nullptr : &groups.back().tree.lights()[found->second];
}

}  // namespace tintype::trace
