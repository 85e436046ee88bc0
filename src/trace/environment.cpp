#include "trace/environment.hpp"

#include "trace/distribution.hpp"
#include "world/environment/equirect.hpp"

#include <bit>

namespace tintype::trace {

// Only the light above the mean is sampled, since the BSDF's samples find the rest: Karlík et al., "MIS Compensation",
// 2019.
EnvironmentMap::EnvironmentMap(Raster<std::uint32_t> atlas, int height)
    : texels(std::move(atlas)), size(2 * height, height), cells(glm::min(size, {512, 256})) {
    const int side = size.y / cells.y;
    Raster<double> brightness(cells.x, cells.y, 0);
    double mean = 0;
    for (int y = 0; y < size.y; ++y) {
        const double share = equirect_solid_angle(size, y) / (4 * pi);
        for (int x = 0; x < size.x; ++x) {
            const std::uint32_t bits = texels.at(x + 1, y + 1);
            const double value = ((bits & 511) + (bits >> 9 & 511) + (bits >> 18 & 511)) / 3.0 *
                                 std::bit_cast<float>(((bits >> 27) + 103) << 23);
            brightness.at(x / side, y / side) += value / (side * side);
            mean += value * share;
        }
    }
    std::vector<double> row_weights;
    for (int y = 0; y < cells.y; ++y) {
        const std::span weights(brightness.row(y), cells.x);
        for (double& weight : weights) weight = std::max(weight - 1.001 * mean, 0.0);  // Beyond the rounding.
        row_weights.push_back(append_distribution(columns, weights) * equirect_solid_angle(cells, y));
    }
    has_bright_parts = append_distribution(rows, row_weights) > 0;
}

}  // namespace tintype::trace
