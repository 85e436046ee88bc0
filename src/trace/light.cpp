#include "trace/light.hpp"

namespace tintype::trace {

Light make_light(const tintype::Light& source, glm::dvec3 origin) {
    const Emitter emitter = source.emitter();
    Light light{};
    light.strength = source.radiance();
    light.cone = source.cone();
    light.inverse_square_range = float(emitter.inverse_square_range());
    if (source.shadow != ShadowKind::none) light.flags = Light::casts_shadows;
    if (const auto* area = std::get_if<AreaLight>(&source.type)) {
        const glm::dmat2x3 edges = area->edges();
        light.position = area->position - origin - (edges[0] + edges[1]) / 2.0;
        light.edge1 = edges[0];
        light.edge2 = edges[1];
        light.front = 1;
        light.strength *= pi / float(area->size.x * area->size.y);
    } else if (emitter.position) {
        light.position = *emitter.position - origin;
        light.radius = float(emitter.size / 2);
    } else {
        light.position = -*emitter.direction * far_away;
        light.radius = float(std::sin(glm::radians(emitter.size / 2)) * far_away);
        light.strength *= float(far_away * far_away);
    }
    return light;
}

}  // namespace tintype::trace
