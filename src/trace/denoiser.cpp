#include "trace/denoiser.hpp"

#include "base/parallel.hpp"

#include <array>

namespace tintype::trace {
namespace {

template <class Vector>
float squared_length(Vector v) {
    return glm::dot(v, v);
}

// About exp(-x), and exactly 0 from 4 on.
float falloff(float x) {
    return square(square(std::max(1 - x / 4, 0.0F)));
}

// A pixel's few samples give a poor variance, so it is shared among neighbours.
Raster<float> blurred(const Raster<float>& variance) {
    Raster<float> result(variance.width(), variance.height());
    parallel_for(variance.height(), 16, [&](int begin, int end) {
        for (int y = begin; y < end; ++y) {
            for (int x = 0; x < variance.width(); ++x) {
                float sum = 0, weights = 0;
                for (int v = std::max(y - 1, 0); v <= std::min(y + 1, variance.height() - 1); ++v) {
                    for (int u = std::max(x - 1, 0); u <= std::min(x + 1, variance.width() - 1); ++u) {
                        const float weight = variance.at(u, v) < 0 ? 0.0F : float((1 + (u == x)) * (1 + (v == y)));
                        sum += weight * variance.at(u, v);
                        weights += weight;
                    }
                }
                result.at(x, y) = variance.at(x, y) < 0 ? -1 : sum / weights;
            }
        }
    });
    return result;
}

class WaveletStep {
public:
    WaveletStep(const NoisyLight& light, const Raster<Guide>& guides, int spacing)
        : light_(light), guides_(guides), noise_(blurred(light.variance)), spacing_(spacing) {}

    std::pair<glm::vec4, float> filter(glm::ivec2 p) const {
        constexpr std::array kernel{1.0F / 6, 2.0F / 3, 1.0F, 2.0F / 3, 1.0F / 6};
        const glm::vec4 centre = light_.mean.at(p.x, p.y);
        const float noise = noise_.at(p.x, p.y);
        constexpr float invisible = 1e-3F;  // Noise, as a share of the light.
        if (noise < 0 || noise < square(invisible) * squared_length(centre))
            return {centre, light_.variance.at(p.x, p.y)};

        glm::vec4 sum(0);
        float weights = 0, variance = 0;
        for (int j = 0; j < 5; ++j) {
            for (int i = 0; i < 5; ++i) {
                const glm::ivec2 q = p + glm::ivec2(i - 2, j - 2) * spacing_;
                if (q.x < 0 || q.y < 0 || q.x >= noise_.width() || q.y >= noise_.height() || noise_.at(q.x, q.y) < 0)
                    continue;
                const float weight = kernel[i] * kernel[j] * falloff(difference(p, q));
                sum += light_.mean.at(q.x, q.y) * weight;
                weights += weight;
                variance += light_.variance.at(q.x, q.y) * square(weight);
            }
        }
        return {sum / weights, variance / square(weights)};
    }

private:
    // It is 1 where the surfaces turn by about 30 degrees, or the light differs by about three standard deviations.
    float difference(glm::ivec2 p, glm::ivec2 q) const {
        const Guide &a = guides_.at(p.x, p.y), &b = guides_.at(q.x, q.y);
        const glm::vec3 apart = a.position - b.position;
        const float off_plane =
            (square(glm::dot(a.face, apart)) + square(glm::dot(b.face, apart))) / (squared_length(apart) + 1e-30F);
        const float turn = squared_length(a.normal - b.normal);

        // Noise can hide a real difference, so that which the guides foretell is added to the measured one.
        float foretold = turn;
        if (light_.seen.count() > 0) {
            if (a.shape != b.shape) return infinity;
            const glm::vec4 first = light_.seen.at(p.x, p.y), second = light_.seen.at(q.x, q.y);
            foretold += std::max(squared_length(glm::vec3(first - second)) - 4 * (first.a + second.a), 0.0F) /
                        (squared_length(glm::vec3(first + second)) + 1e-4F) * 16;
        }
        const glm::vec4 first = light_.mean.at(p.x, p.y), second = light_.mean.at(q.x, q.y);
        const float change = squared_length(first - second) + foretold * squared_length(first + second) / 4;
        return 4 * (turn + 2 * off_plane) + change / (4.5F * (noise_.at(p.x, p.y) + noise_.at(q.x, q.y)) + 1e-36F);
    }

    const NoisyLight& light_;
    const Raster<Guide>& guides_;
    Raster<float> noise_;
    int spacing_;
};

}  // namespace

ImageF denoise(NoisyLight light, const Raster<Guide>& guides) {
    ImageF mean(guides.width(), guides.height());
    Raster<float> variance(guides.width(), guides.height());
    for (int spacing = 1; 4 * spacing <= denoiser_reach; spacing *= 2) {
        const WaveletStep step(light, guides, spacing);
        parallel_for(guides.height(), 4, [&](int begin, int end) {
            for (int y = begin; y < end; ++y)
                for (int x = 0; x < guides.width(); ++x)
                    std::tie(mean.at(x, y), variance.at(x, y)) = step.filter({x, y});
        });
        std::swap(light.mean, mean);
        std::swap(light.variance, variance);
    }
    return std::move(light.mean);
}

}  // namespace tintype::trace
