#include "world/environment/light_sources.hpp"

#include "world/environment/equirect.hpp"

#include <vector>

namespace tintype {
namespace {

float brightness(glm::vec4 texel) {
    return (texel.r + texel.g + texel.b) / 3;
}

glm::vec3 direction_at(glm::ivec2 size, int x, int y) {
    return equirect_direction((glm::vec2(x, y) + 0.5F) / glm::vec2(size));
}

}  // namespace

std::optional<Sun> extract_sun(ImageF& radiance) {
    double total = 0;
    float peak = 0;
    glm::ivec2 at(0);
    for (int y = 0; y < radiance.height(); ++y) {
        float sum = 0;
        for (int x = 0; x < radiance.width(); ++x) {
            const float value = brightness(radiance.at(x, y));
            sum += value;
            if (value > peak) std::tie(peak, at) = std::pair(value, glm::ivec2(x, y));
        }
        total += double(sum) * equirect_solid_angle(radiance.size(), y);
    }
    // Only radiance far above the mean, within a few degrees of the peak, counts as the sun.
    const auto threshold = float(20 * total / (4 * glm::pi<double>()));
    const double max_angle = std::max(glm::radians(5.0), 1.5 * glm::pi<double>() / radiance.height());
    if (peak < 4 * threshold || max_angle > 0.2) return std::nullopt;

    const glm::vec3 axis = direction_at(radiance.size(), at.x, at.y);
    const int rows = int(max_angle / glm::pi<double>() * radiance.height()) + 1;
    std::vector<glm::vec4*> sun_texels;
    glm::dvec3 light(0), moment(0);
    for (int y = std::max(at.y - rows, 0); y <= std::min(at.y + rows, radiance.height() - 1); ++y) {
        for (int x = 0; x < radiance.width(); ++x) {
            glm::vec4& texel = radiance.at(x, y);
            if (brightness(texel) <= threshold ||
                glm::dot(direction_at(radiance.size(), x, y), axis) < std::cos(max_angle))
                continue;
            const glm::vec4 excess =
                texel * (1 - threshold / brightness(texel)) * equirect_solid_angle(radiance.size(), y);
            light += glm::dvec3(excess);
            moment += glm::dvec3(direction_at(radiance.size(), x, y)) * double(brightness(excess));
            sun_texels.push_back(&texel);
        }
    }
    const double power = (light.r + light.g + light.b) / 3;
    if (power < 0.05 * total) return std::nullopt;
    for (glm::vec4* texel : sun_texels) *texel *= threshold / brightness(*texel);
    // The mean direction over a disc of radius r has length 1 - r^2 / 4.
    const double radius = std::max(2 * std::sqrt(std::max(1 - glm::length(moment) / power, 0.0)),
                                   0.5 * glm::pi<double>() / radiance.height());
    return Sun{glm::normalize(moment), light / glm::pi<double>(), glm::degrees(2 * radius)};
}

}  // namespace tintype
