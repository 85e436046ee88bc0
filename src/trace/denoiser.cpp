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

void for_each_pixel(glm::ivec2 size, const auto& body) {
    parallel_for(size.y, 4, [&](int begin, int end) {
        for (int y = begin; y < end; ++y)
            for (int x = 0; x < size.x; ++x) body(x, y);
    });
}

// Visits the pixels with a sample that lie within `radius` of a pixel.
void for_each_neighbour(const Raster<float>& variance, int x, int y, int radius, const auto& visit) {
    for (int v = std::max(y - radius, 0); v <= std::min(y + radius, variance.height() - 1); ++v)
        for (int u = std::max(x - radius, 0); u <= std::min(x + radius, variance.width() - 1); ++u)
            if (variance.at(u, v) >= 0) visit(u, v);
}

// Sums over a square around each pixel, twice, which makes a tent.
ImageF tent_sums(ImageF image, int radius) {
    for (int pass = 0; pass < 4; ++pass) {
        ImageF transposed(image.height(), image.width());
        parallel_for(image.height(), 16, [&](int begin, int end) {
            std::vector<glm::dvec4> sums(image.width() + 1);
            for (int y = begin; y < end; ++y) {
                for (int x = 0; x < image.width(); ++x) sums[x + 1] = sums[x] + glm::dvec4(image.at(x, y));
                for (int x = 0; x < image.width(); ++x)
                    transposed.at(y, x) = sums[std::min(x + radius + 1, image.width())] - sums[std::max(x - radius, 0)];
            }
        });
        image = std::move(transposed);
    }
    return image;
}

// Where light comes through a small opening, most pixels find none and so measure no noise, and the rest look like
// outliers. For the region around each pixel, this gives the mean variance from single hits, and their usual brightness
// if they are common.
Raster<glm::vec2> survey_single_hits(const NoisyLight& light) {
    ImageF hits(light.mean.width(), light.mean.height());
    for_each_pixel(hits.size(), [&](int x, int y) {
        const float variance = light.variance.at(x, y), brightness = glm::length(light.mean.at(x, y));
        hits.at(x, y) = variance > 0.4F * square(brightness) ? glm::vec4(0, std::log(brightness + 1e-30F), 1, 1)
                                                             : glm::vec4(0, 0, 0, variance >= 0);
    });
    const ImageF sums = tent_sums(std::move(hits), denoiser_reach / 8);
    Raster<glm::vec2> survey(sums.width(), sums.height());
    for_each_pixel(sums.size(), [&](int x, int y) {
        const glm::vec4 sum = sums.at(x, y);
        const float usual = sum.z > 0.01F * sum.w && sum.z > 0.5F ? std::exp(sum.y / sum.z) : 0;
        survey.at(x, y) = {usual > 0 ? square(usual) * sum.z / sum.w : 0, usual};
    });
    return survey;
}

// Cuts down a pixel that owes its brightness to a rare path, and returns the light that it took.
ImageF remove_outliers(NoisyLight& light, const Raster<glm::vec2>& single_hits) {
    const NoisyLight before{light.mean.clone(), light.variance.clone()};
    ImageF removed(light.mean.width(), light.mean.height(), glm::vec4(0));
    for_each_pixel(light.mean.size(), [&](int x, int y) {
        if (before.variance.at(x, y) <= 0) return;
        float sum = 0, squares = 0, variances = 0, count = 0;
        for_each_neighbour(before.variance, x, y, 2, [&](int u, int v) {
            if (u == x && v == y) return;
            const float squared = squared_length(before.mean.at(u, v));
            sum += std::sqrt(squared);
            squares += squared;
            variances += before.variance.at(u, v);
            ++count;
        });
        if (count < 4) return;
        const float own = glm::length(before.mean.at(x, y)), mean = sum / count;
        const float bound = std::max({mean + 3 * safe_sqrt(squares / count - square(mean)), 2 * single_hits.at(x, y).y,
                                      own - 2 * std::sqrt(before.variance.at(x, y))});
        if (own <= bound) return;
        removed.at(x, y) = before.mean.at(x, y) * (1 - bound / own);
        light.mean.at(x, y) -= removed.at(x, y);
        light.variance.at(x, y) = std::min(before.variance.at(x, y), variances / count + square(bound - mean));
    });
    return removed;
}

// Brightens the light around by as much as was removed there. A factor leaves shadows dark.
void restore_energy(ImageF& light, ImageF removed) {
    const ImageF lost = tent_sums(std::move(removed), denoiser_reach / 4),
                 kept = tent_sums(light.clone(), denoiser_reach / 4);
    for (std::size_t i = 0; i < light.count(); ++i)
        light.data()[i] *= 1.0F + glm::clamp(lost.data()[i] / glm::max(kept.data()[i], 1e-30F), 0.0F, 4.0F);
}

// A highlight may be smaller than a pixel, so it looks like noise, and a blur would spread it far. A pixel that is
// beyond white and far above its surroundings is therefore left out of the filter, unless single hits that bright are
// common there.
void exempt_highlights(NoisyLight& light, const Raster<glm::vec2>& single_hits) {
    ImageF logarithms(light.mean.width(), light.mean.height());
    const auto shown = [&](int x, int y) { return light.albedo.at(x, y) * max_component(light.mean.at(x, y)); };
    for_each_pixel(logarithms.size(), [&](int x, int y) {
        logarithms.at(x, y) = {std::log(std::max(shown(x, y), 1.0F / 3)), 1, 0, 0};
    });
    const ImageF sums = tent_sums(std::move(logarithms), 2);
    for_each_pixel(sums.size(), [&](int x, int y) {
        if (shown(x, y) > 3 * std::exp(sums.at(x, y).x / sums.at(x, y).y) &&
            glm::length(light.mean.at(x, y)) > 6 * single_hits.at(x, y).y)
            light.variance.at(x, y) = -1;
    });
}

// Stratified paths have less noise than their variance says. The differences between neighbours show how much less.
void calibrate_variance(NoisyLight& light) {
    ImageF variances(light.mean.width(), light.mean.height(), glm::vec4(0));
    for_each_pixel(variances.size(), [&](int x, int y) {
        if (light.variance.at(x, y) < 0) return;
        glm::vec4 sum(0);
        float count = 0;
        for_each_neighbour(light.variance, x, y, 1, [&](int u, int v) {
            sum += light.mean.at(u, v);
            ++count;
        });
        const float seen = squared_length(light.mean.at(x, y) - sum / count) * count / std::max(count - 1, 1.0F);
        if (count > 2) variances.at(x, y) = {seen, light.variance.at(x, y), 0, 0};
    });
    const ImageF sums = tent_sums(std::move(variances), 2);
    for_each_pixel(sums.size(), [&](int x, int y) {
        if (const glm::vec4 sum = sums.at(x, y); light.variance.at(x, y) > 0 && sum.x < sum.y)
            light.variance.at(x, y) *= std::max(sum.x, 0.0F) / sum.y;
    });
}

class WaveletStep {
public:
    WaveletStep(const NoisyLight& light, const Raster<Guide>& guides, int spacing)
        : light_(light), guides_(guides), noise_(light.variance.clone()), spacing_(spacing) {
        // A pixel's few samples may all miss what its neighbours' found, so it is at least as noisy as they are.
        for_each_pixel(noise_.size(), [&](int x, int y) {
            if (noise_.at(x, y) < 0) return;
            float sum = 0, weights = 0;
            for_each_neighbour(light.variance, x, y, spacing == 1 ? 2 : 1, [&](int u, int v) {
                const float weight = 1 / float(1 + (u - x) * (u - x) + (v - y) * (v - y));
                sum += light.variance.at(u, v) * weight;
                weights += weight;
            });
            noise_.at(x, y) = std::max(noise_.at(x, y), sum / weights);
        });
    }

    std::pair<glm::vec4, float> filter(glm::ivec2 p) const {
        constexpr std::array kernel{1.0F, 2.0F / 3, 1.0F / 6};
        const glm::vec4 centre = light_.mean.at(p.x, p.y);
        const float noise = noise_.at(p.x, p.y), own_variance = light_.variance.at(p.x, p.y);
        constexpr float invisible = 3e-3F;  // Noise, as a share of the light.
        if (noise <= square(invisible) * squared_length(centre)) return {centre, own_variance};

        glm::vec4 sum = centre;
        float weights = 1, squared_weights = 1, variance = own_variance;
        for (int index = 13; index < 25; ++index) {
            const glm::ivec2 step(index % 5 - 2, index / 5 - 2);
            const std::array taps{tap(p, p + step * spacing_), tap(p, p - step * spacing_)};
            // Two opposite taps whose mean fits are taken too, so that a slope in the light does not stop the filter.
            const float both = std::max(taps[0].unlikeness, taps[1].unlikeness) +
                               squared_length((taps[0].light + taps[1].light) / 2.0F - centre) /
                                   (0.75F * std::min(taps[0].tolerance, taps[1].tolerance));
            for (const Tap& one : taps) {
                const float alone = one.unlikeness + squared_length(one.light - centre) / one.tolerance;
                const float weight = kernel[std::abs(step.x)] * kernel[step.y] * falloff(std::min(alone, both));
                sum += one.light * weight;
                weights += weight;
                squared_weights += square(weight);
                variance += one.variance * square(weight);
            }
        }
        // After the first step the taps share their samples, so the noise falls only by about the root of their number.
        const float gain = squared_weights / square(weights);
        return {sum / weights, variance / squared_weights * (spacing_ == 1 ? gain : std::sqrt(gain))};
    }

private:
    struct Tap {
        glm::vec4 light{0};
        float variance = 0;
        float tolerance = 1;   // The squared difference in light that the noise explains.
        float unlikeness = 4;  // By the guides. It is 1 where the surfaces turn by about 30 degrees.
    };

    Tap tap(glm::ivec2 p, glm::ivec2 q) const {
        if (unsigned(q.x) >= unsigned(noise_.width()) || unsigned(q.y) >= unsigned(noise_.height()) ||
            noise_.at(q.x, q.y) < 0)
            return {};
        const Guide &own = guides_.at(p.x, p.y), &other = guides_.at(q.x, q.y);
        // A pixel on an edge takes light from both its sides.
        const glm::vec3 apart = own.position - other.position;
        const float off_plane = std::max(square(glm::dot(other.face, apart)) - own.position_variance, 0.0F) /
                                (squared_length(apart) + 1e-30F);
        const float turn = std::max(squared_length(own.normal - other.normal) - own.normal_variance, 0.0F);

        // Noise can hide a real difference, so that which the guides foretell counts too.
        float foretold = turn;
        if (light_.is_specular()) {
            const bool is_mixed = own.normal_variance >= 0.01F;
            // On the rim of a metal, the light on a dull neighbour would be multiplied by the metal's albedo.
            if (light_.albedo.at(p.x, p.y) > (is_mixed ? 1.25F : 2.5F) * light_.albedo.at(q.x, q.y)) return {};
            if (own.shape != other.shape && !is_mixed) return {};
            const glm::vec4 first = light_.seen.at(p.x, p.y), second = light_.seen.at(q.x, q.y);
            foretold += std::max(squared_length(glm::vec3(first - second)) - 4 * (first.a + second.a), 0.0F) /
                        (squared_length(glm::vec3(first + second)) + 1e-4F) * 16;
        }
        // The other's noise counts only up to the pixel's own, or a bright and noisy one would shine through the
        // filter.
        const float noise = noise_.at(p.x, p.y);
        const float tolerance = 4.5F * (noise + std::min(noise_.at(q.x, q.y), 4 * noise)) + 1e-36F;
        return {light_.mean.at(q.x, q.y), light_.variance.at(q.x, q.y), tolerance,
                4 * (turn + 4 * off_plane) + foretold * squared_length(light_.mean.at(p.x, p.y)) / tolerance};
    }

    const NoisyLight& light_;
    const Raster<Guide>& guides_;
    Raster<float> noise_;
    int spacing_;
};

}  // namespace

// Welford's method, which needs no difference of large squares.
void Guide::add(glm::vec3 at, glm::vec3 face_normal, glm::vec3 shading_normal, std::uint32_t of_shape, float share) {
    if (weight == 0) shape = of_shape;
    weight += share;
    const float blend = share / weight;
    position_variance = (1 - blend) * (position_variance + blend * squared_length(at - position));
    normal_variance = (1 - blend) * (normal_variance + blend * squared_length(shading_normal - normal));
    position = glm::mix(position, at, blend);
    face = glm::mix(face, face_normal, blend);
    normal = glm::mix(normal, shading_normal, blend);
}

ImageF denoise(NoisyLight light, const Raster<Guide>& guides) {
    const Raster<glm::vec2> single_hits = survey_single_hits(light);
    if (light.is_direct) exempt_highlights(light, single_hits);
    const bool has_outliers = !light.is_direct || !light.is_specular();
    ImageF removed = has_outliers ? remove_outliers(light, single_hits) : ImageF();
    calibrate_variance(light);
    for (std::size_t i = 0; i < single_hits.count(); ++i)
        if (float& noise = light.variance.data()[i]; noise >= 0) noise = std::max(noise, single_hits.data()[i].x);
    ImageF mean(guides.width(), guides.height());
    Raster<float> variance(guides.width(), guides.height());
    const auto filter = [&](int spacing) {
        const WaveletStep step(light, guides, spacing);
        for_each_pixel(guides.size(), [&](int x, int y) {
            std::tie(mean.at(x, y), variance.at(x, y)) = step.filter({x, y});
        });
        std::swap(light.mean, mean);
        std::swap(light.variance, variance);
    };
    Raster<float> first_variance = light.variance.clone();
    for (int spacing = 1; 4 * spacing <= denoiser_reach; spacing *= 2) filter(spacing);
    // A pixel that stood out at first has refused every step since. One more like the first takes in those specks.
    light.variance = std::move(first_variance);
    for (float& noise : light.variance.pixels()) noise /= 4;
    filter(1);
    if (has_outliers) restore_energy(light.mean, std::move(removed));
    return std::move(light.mean);
}

}  // namespace tintype::trace
