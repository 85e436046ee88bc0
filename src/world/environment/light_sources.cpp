#include "world/environment/light_sources.hpp"

#include "base/sampling.hpp"
#include "world/environment/equirect.hpp"

#include <numeric>

namespace tintype {
namespace {

float brightness(glm::vec4 texel) {
    return (texel.r + texel.g + texel.b) / 3;
}

glm::vec3 direction_at(glm::ivec2 size, int x, int y) {
    return equirect_direction((glm::vec2(x, y) + 0.5F) / glm::vec2(size));
}

struct SkyTexel {
    glm::vec3 direction;
    glm::vec3 light;
    float size;
    float importance;
};

// Importance gives equal weight to a texel's share of the light and to its share of the solid angle. The latter ensures
// that reflections find a cell in every direction.
std::vector<SkyTexel> weighted_sky_texels(const ImageF& radiance) {
    std::vector<SkyTexel> texels;
    double total = 1e-30;
    for (int y = 0; y < radiance.height(); ++y) {
        for (int x = 0; x < radiance.width(); ++x) {
            const float area = equirect_solid_angle(radiance.size(), y) / glm::pi<float>();
            texels.push_back({direction_at(radiance.size(), x, y), glm::max(glm::vec3(radiance.at(x, y)), 0.0F) * area,
                              area, area / 4});
            total += brightness({texels.back().light, 0});
        }
    }
    for (SkyTexel& texel : texels) texel.importance += float(brightness({texel.light, 0}) / total);
    return texels;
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

std::vector<SkyCell> split_sky(const ImageF& radiance, int count, int variation) {
    const std::vector<SkyTexel> texels = weighted_sky_texels(radiance);
    std::vector<double> cdf(texels.size());
    std::transform_inclusive_scan(texels.begin(), texels.end(), cdf.begin(), std::plus(),
                                  [](const SkyTexel& texel) { return double(texel.importance); });

    // A Fibonacci spiral, warped by importance first from row to row and then along the row.
    std::vector<SkyCell> cells;
    RandomNumbers random(variation);
    const glm::dvec2 start{random.next(), random.next()};
    for (int i = 0; i < count; ++i) {
        const auto row =
            (std::ranges::lower_bound(cdf, (i + start.x) / count * cdf.back()) - cdf.begin()) / radiance.width();
        const auto first = cdf.begin() + row * radiance.width(), last = first + radiance.width() - 1;
        const double wanted =
            glm::mix(row == 0 ? 0 : first[-1], *last, glm::fract(start.y + i * glm::golden_ratio<double>()));
        cells.push_back({texels[std::lower_bound(first, last, wanted) - cdf.begin()].direction, {}});
    }

    // Lloyd's relaxation. The last round moves each cell to the centre of its light.
    constexpr int rounds = 4;
    for (int round = 1; round <= rounds; ++round) {
        std::vector<SkyCell> sums(count, {glm::vec3(0), glm::vec3(0)});
        for (const SkyTexel& texel : texels) {
            const auto nearest = std::ranges::max_element(
                cells, {}, [&](const SkyCell& cell) { return glm::dot(cell.direction, texel.direction); });
            SkyCell& sum = sums[nearest - cells.begin()];
            sum.direction += texel.direction * (round < rounds ? texel.importance : brightness({texel.light, 0}));
            sum.light += texel.light;
            sum.size += texel.size;
        }
        for (int i = 0; i < count; ++i) {
            const float length = glm::length(sums[i].direction), power = brightness({sums[i].light, 0});
            if (length > 1e-20F) cells[i].direction = sums[i].direction / length;
            cells[i].size = sums[i].size;
            cells[i].light = power > 1e-20F ? sums[i].light * (length / power)
                                            : glm::vec3(0);  // A wide cell gives less irradiance than a point source.
        }
    }
    return cells;
}

}  // namespace tintype
