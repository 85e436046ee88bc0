#include "trace/environment.hpp"

#include "world/environment/equirect.hpp"

#include <bit>

namespace tintype::trace {

// Only the light above the mean is sampled, since the BSDF's samples find the rest: Karlík et al., "MIS Compensation",
// 2019.
EnvironmentMap::EnvironmentMap(Raster<std::uint32_t> texels, int height)
    : texels_(std::move(texels)), size_(2 * height, height), cells_(glm::min(size_, {512, 256})) {
    const int side = size_.y / cells_.y;
    Raster<double> brightness(cells_.x, cells_.y, 0);
    double mean = 0;
    for (int y = 0; y < size_.y; ++y) {
        const double share = equirect_solid_angle(size_, y) / (4 * pi);
        for (int x = 0; x < size_.x; ++x) {
            const double value = mean_component(texel(x, y));
            brightness.at(x / side, y / side) += value / (side * side);
            mean += value * share;
        }
    }
    std::vector<double> row_weights;
    for (int y = 0; y < cells_.y; ++y) {
        std::vector<double> weights(brightness.row(y), brightness.row(y) + cells_.x);
        for (double& weight : weights) weight = std::max(weight - 1.001 * mean, 0.0);  // Beyond the rounding.
        row_weights.push_back(columns_.emplace_back(weights).total() * equirect_solid_angle(cells_, y));
    }
    rows_ = Distribution(row_weights);
}

glm::vec3 EnvironmentMap::texel(int x, int y) const {
    const std::uint32_t bits = texels_.at(x + 1, y + 1);
    return glm::vec3(int(bits & 511), int(bits >> 9 & 511), int(bits >> 18 & 511)) *
           std::bit_cast<float>(((bits >> 27) + 103) << 23);
}

glm::vec3 EnvironmentMap::radiance(glm::vec2 uv) const {
    const glm::vec2 position = uv * glm::vec2(size_) + 0.5F;
    const glm::ivec2 high(position);
    const glm::vec2 blend = position - glm::vec2(high);
    return glm::mix(glm::mix(texel(high.x - 1, high.y - 1), texel(high.x, high.y - 1), blend.x),
                    glm::mix(texel(high.x - 1, high.y), texel(high.x, high.y), blend.x), blend.y);
}

glm::vec2 EnvironmentMap::sample(glm::vec2 u) const {
    const std::size_t row = rows_.sample(u.y), column = columns_[row].sample(u.x);
    return (glm::vec2(column, row) + u) / glm::vec2(cells_);
}

float EnvironmentMap::pdf(glm::vec2 uv) const {
    const glm::ivec2 cell = glm::min(glm::ivec2(uv * glm::vec2(cells_)), cells_ - 1);
    return rows_.probability(cell.y) * columns_[cell.y].probability(cell.x) * float(cells_.x * cells_.y);
}

namespace {

Environment::Sample look_up(const Environment& environment, glm::vec3 direction, glm::vec2 uv) {
    const float sine = std::max(std::sqrt(square(direction.x) + square(direction.z)), 1e-6F);
    return {direction, environment.scale * environment.map->radiance(uv),
            environment.map->pdf(uv) / (2 * pi * pi * sine)};
}

}  // namespace

Environment::Sample Environment::sample(glm::vec2 u) const {
    const glm::vec2 uv = map->sample(u);
    return look_up(*this, to_world * equirect_direction(uv), uv);
}

Environment::Sample Environment::toward(glm::vec3 direction) const {
    if (!map) return {direction, scale, 0};
    return look_up(*this, direction, glm::clamp(equirect_uv(direction * to_world), 0.0F, 1.0F));
}

}  // namespace tintype::trace
