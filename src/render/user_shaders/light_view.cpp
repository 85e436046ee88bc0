#include "render/user_shaders/light_view.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace tintype {

bool fits_one_map(const Light& light) {
    const Emitter emitter = light.emitter();
    return emitter.direction && emitter.cone_angle.value_or(0) <= 60;
}

ViewSettings light_view(const Light& light, const Bounds& bounds) {
    const Bounds all = bounds.diagonal() > 0 ? bounds : Bounds{glm::dvec3(-1), glm::dvec3(1)};
    const Emitter emitter = light.emitter();
    const double radius = all.diagonal() / 2;
    Viewpoint frame{.orthographic = !emitter.position, .high = glm::dvec2(radius)};
    if (frame.orthographic) {
        frame.to_world =
            looking_along(all.centre() - *emitter.direction * all.diagonal(), *emitter.direction, {0, 1, 0});
    } else {
        constexpr double widest_degrees = 75;
        const glm::dvec3 toward = all.centre() - *emitter.position;
        const double covering = glm::degrees(std::asin(std::min(radius / glm::length(toward), 1.0)));
        frame.to_world =
            looking_along(*emitter.position, emitter.direction.value_or(normalize_or(toward, {0, -1, 0})), {0, 1, 0});
        frame.high =
            glm::dvec2(std::tan(glm::radians(std::min(emitter.cone_angle.value_or(covering), widest_degrees))));
    }
    frame.low = -frame.high;
    return {frame, {1, 1}, depth_range(frame, {&all, 1}, 1e-2), DepthOrder::standard};
}

const Light& find_light(const SceneSnapshot& snapshot, const std::string& name, const SourceLocation& location) {
    std::vector<std::string> names;
    for (const Light& light : snapshot.lights) {
        const std::string index = std::to_string(&light - snapshot.lights.data());
        if (light.is_ambient()) continue;
        if (name == index || (name == light.name && !name.empty())) return light;
        names.push_back(light.name.empty() ? index : light.name);
    }
    location.fail("no directional, point or spot light is named " + in_quotes(name),
                  names.empty() ? R"(add one to "lights")" : suggest(name, names));
}

}  // namespace tintype
