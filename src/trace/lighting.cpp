#include "trace/lighting.hpp"

#include <map>

namespace tintype::trace {

Lighting::Lighting(const Scene& scene, const LightingSettings& settings)
    : transport(settings.transport), environment(settings.environment) {
    int relief_count = 0;
    const auto has_size = [](const Light& light) { return light.radius > 0 || light.front != 0; };
    const auto make = [&](const tintype::Light& source, bool has_paths) {
        Light light = make_light(source, settings.origin);
        if (has_paths && has_size(light) && source.shadow != ShadowKind::none) light.flags |= Light::is_hit_by_paths;
        if (relief_count < relief_lights && has_paths) {
            const glm::dvec4 position = source.emitter().homogeneous_position();
            light.flags |= Light::first_relief << relief_count;
            relief_positions[relief_count++] = position - glm::dvec4(settings.origin, 0) * position.w;
        }
        return light;
    };
    if (settings.sun) groups.push_back({LightTree(LightKind::sphere, std::array{make(*settings.sun, true)}), true});

    std::map<std::tuple<LightKind, bool, bool>, std::vector<Light>> sorted;
    for (const tintype::Light& source : settings.lights) {
        if (max_component(source.radiance()) <= 0) continue;
        if (source.is_ambient()) {
            (source.shadow == ShadowKind::none ? open_ambient : ambient) += glm::vec3(source.radiance());
            continue;
        }
        const Light light = make(source, transport != Transport::environment);
        const LightKind kind = light.front != 0 ? LightKind::rectangle : LightKind::sphere;
        sorted[{kind, has_size(light), !source.emitter().position}].push_back(light);
    }
    constexpr std::size_t few_lights = 8;
    for (const auto& [key, lights] : sorted) {
        const auto [kind, is_sized, is_distant] = key;
        groups.push_back({LightTree(kind, lights), false, !is_sized && lights.size() <= few_lights});
    }
    if (transport != Transport::all) return;
    std::vector<Light> triangles;
    emitters = Emitters(scene, triangles);
    if (!triangles.empty()) groups.push_back({LightTree(LightKind::triangle, triangles)});
}

}  // namespace tintype::trace
