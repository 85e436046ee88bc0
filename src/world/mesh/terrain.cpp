#include "world/mesh/terrain.hpp"

#include "base/sampling.hpp"
#include "image/convert.hpp"
#include "image/load.hpp"

#include <glm/glm.hpp>
#include <glm/gtc/constants.hpp>

namespace tintype {
namespace {

// Perlin, "Improving Noise", 2002, in two dimensions.
double gradient_noise(glm::dvec2 point, std::uint32_t seed) {
    const glm::dvec2 cell = glm::floor(point);
    const glm::dvec2 t = point - cell;
    const auto ramp = [&](int x, int y) {
        const std::uint32_t hash =
            pcg_hash(std::uint32_t(cell.x + x) + pcg_hash(std::uint32_t(cell.y + y) + pcg_hash(seed)));
        const double angle = hash * 0x1p-32 * glm::two_pi<double>();
        return glm::dot(glm::dvec2(std::cos(angle), std::sin(angle)), t - glm::dvec2(x, y));
    };
    const glm::dvec2 fade = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    return glm::mix(glm::mix(ramp(0, 0), ramp(1, 0), fade.x), glm::mix(ramp(0, 1), ramp(1, 1), fade.x), fade.y);
}

void fill_with_noise(Raster<float>& heights, const Terrain& terrain) {
    for (int y = 0; y < heights.height(); ++y) {
        for (int x = 0; x < heights.width(); ++x) {
            glm::dvec2 point = glm::dvec2(x, y) * (terrain.frequency / terrain.segments) + 0.37;
            double sum = 0;
            for (int octave = 0; octave < terrain.octaves; ++octave, point = point * 2.0 + 0.61)
                sum += gradient_noise(point, 16U * terrain.seed + octave) * std::pow(0.45, octave);
            heights.at(x, y) = float(sum);
        }
    }
    const auto [lowest, highest] = std::ranges::minmax(heights.pixels());
    for (float& height : heights.pixels()) height = highest > lowest ? (height - lowest) / (highest - lowest) : 0.5F;
}

void fill_from_image(Raster<float>& heights, const FileData& file) {
    ImageF image = to_linear(load_image(file), Encoding::none);
    image.flip_rows();
    // The outer vertices lie on the image's edges, so the resampled window overhangs the image by half a cell.
    const glm::dvec2 cell = glm::dvec2(image.size()) / double(heights.width() - 1);
    const ImageF cells = resample(image, {-cell / 2.0, glm::dvec2(image.size()) + cell}, heights.size());
    std::ranges::transform(cells.pixels(), heights.data(), [](const glm::vec4& pixel) { return pixel.r; });
}

}  // namespace

Raster<float> terrain_heights(const Terrain& terrain, const FileData* image) {
    Raster<float> heights(terrain.segments + 1, terrain.segments + 1);
    if (image != nullptr)
        fill_from_image(heights, *image);
    else
        fill_with_noise(heights, terrain);
    return heights;
}

}  // namespace tintype
