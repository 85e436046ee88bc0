#include "render/lighting/lights.hpp"

namespace tintype {
namespace {

// See incident_light() for the meanings.
struct LightRecord {
    glm::vec4 place{0};
    glm::vec4 color{0};
    glm::vec4 cone{0, 0, 0, 1};
    glm::vec4 shadow{0};
};

LightRecord light_record(const Light& light, glm::dvec3 origin) {
    LightRecord record{.color = {glm::dvec3(light.color) * light.intensity, 0}};
    if (const auto* directional = std::get_if<DirectionalLight>(&light.type))
        record.place = {-glm::normalize(directional->direction), 0};
    if (const PointLight* point = light.positioned()) {
        record.place = {point->position - origin, 1};
        if (point->range) record.color.w = float(std::min(1 / (*point->range * *point->range), 1e30));
    }
    if (const auto* spot = std::get_if<SpotLight>(&light.type)) {
        const double outer = std::cos(glm::radians(spot->outer_angle));
        const double steepness = 1 / std::max(std::cos(glm::radians(spot->inner_angle)) - outer, 1e-5);
        record.cone = glm::dvec4(-glm::normalize(spot->direction), -outer) * steepness;
    }
    return record;
}

}  // namespace

void add_lights(Recipe& recipe, const std::vector<Light>& lights, glm::dvec3 origin) {
    glm::dvec3 ambient(0);
    std::vector<glm::vec4> records;
    for (const Light& light : lights) {
        if (std::holds_alternative<AmbientLight>(light.type)) {
            ambient += glm::dvec3(light.color) * light.intensity;
            continue;
        }
        const LightRecord record = light_record(light, origin);
        records.insert(records.end(), {record.place, record.color, record.cone, record.shadow});
    }
    recipe.set("u_ambient_light", ambient);

    constexpr int most_unrolled = 4;
    const int count = int(records.size()) / 4;
    if (count <= most_unrolled)
        recipe.define("LIGHT_COUNT", count).set("u_lights", records);
    else
        recipe.set("u_light_count", count)
            .set("u_lights", gl::Texture(gl::Format::rgba32f, gl::Buffer::of(records)), exact_texels);
}

}  // namespace tintype
