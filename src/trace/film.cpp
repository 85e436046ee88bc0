#include "trace/film.hpp"

#include "base/parallel.hpp"

#include <bit>
#include <thread>
#include <utility>

namespace tintype::trace {
namespace {

constexpr int block_side = 4;
constexpr float least_albedo = 1e-5F;  // Less is not worth a path.

bool is_finite(glm::vec4 v) {
    return std::abs(v.r) + std::abs(v.g) + std::abs(v.b) + std::abs(v.a) < 1e18F;  // Its square must be finite too.
}

}  // namespace

void Film::Estimate::add(glm::vec4 light, glm::vec4 weight) {
    if (!is_finite(light)) light = glm::vec4(0);
    sum += light * weight;
    weights += weight;
    squares += glm::dot(light, light) * weight.a;
    ++count;
}

void Film::Estimate::add(const Estimate& other) {
    sum += other.sum;
    weights += other.weights;
    squares += other.squares;
    count += other.count;
}

glm::vec4 Film::Estimate::mean() const {
    return sum / glm::max(weights, 1e-30F);
}

float Film::Estimate::variance() const {
    const float squared_mean = glm::dot(mean(), mean());
    if (count < 2) return squared_mean;
    return std::max(squares / std::max(weights.a, 1e-30F) - squared_mean, 0.0F) * float(count) / float(count - 1);
}

// Traces one sample of one pixel after another.
class Film::PixelTracer {
public:
    PixelTracer(const FilmSettings& settings, const Integrator& integrator, const Fragments& source, std::uint32_t seed)
        : settings_(settings), integrator_(integrator), source_(source), seed_(4 * seed) {}

    // Adds all that needs no paths.
    void begin(glm::ivec2 at, glm::vec4 drawn, Pixel& pixel, Guide& guide) {
        at_ = at + settings_.corner;
        fragments_.clear();
        vertices_.clear();
        for (std::vector<float>& weights : weights_) weights.clear();
        totals_ = {};
        source_(at, fragments_);
        pixel.exact += drawn;
        for (const Fragment& fragment : fragments_) {
            const Vertex& vertex = vertices_.emplace_back(integrator_.vertex_at(fragment));
            glm::vec3 weights(0, 0, fragment.weight);
            if (vertex.point.shape->material.model == Model::shadow_catcher) {
                pixel.albedo[shadow] += (glm::vec4(0, 0, 0, 1) - drawn) * fragment.weight;
            } else {
                const glm::vec4 matte = weighted(vertex.bsdf.diffuse_albedo(), fragment.weight);
                const glm::vec4 glossy = weighted(vertex.bsdf.specular_albedo(), fragment.weight);
                pixel.albedo[diffuse] += matte;
                pixel.albedo[specular] += glossy * glm::vec4(1, 1, 1, -1);
                if (const glm::vec4 light(integrator_.exact_light(vertex), 0); is_finite(light))
                    pixel.exact += light * fragment.weight;
                weights = {matte.a, glossy.a, 0};
            }
            for (int kind = 0; kind < kind_count; ++kind) weights_[kind].push_back(weights[kind]);
            totals_ += weights;
            guide.add(vertex.point.position, vertex.point.face, vertex.bsdf.normal, fragment.shape, fragment.weight);
        }
    }

    // Divides a pixel's paths among the kinds of light that it has.
    Paths share_out(int paths) const {
        const glm::vec3 shares =
            glm::sqrt(glm::mix(totals_, glm::vec3(0), glm::lessThan(totals_, glm::vec3(least_albedo))));
        return glm::round(shares * (float(paths) / std::max(shares.x + shares.y + shares.z, 1e-30F)));
    }

    // Traces `count` paths of one kind, out of at most `most` for this pixel.
    void trace(int kind, int count, int most, Pixel& pixel) {
        if (totals_[kind] < least_albedo) return;
        if (pixel.direct[kind].count == 0) count = std::max(count, 1);
        const std::uint32_t first = Sequence::first_index(at_, std::bit_ceil(unsigned(most)));
        std::optional<Bsdf> part;
        const Vertex* last = nullptr;
        for (int i = 0; i < count; ++i) {
            Sequence sequence(first + pixel.direct[kind].count % most, seed_ + kind);
            const Vertex& vertex = choose_layer(kind, sequence);
            if (kind == shadow) {
                const glm::vec2 light = integrator_.trace_shadow(vertex, sequence);
                pixel.direct[shadow].add(glm::vec4(light.x / std::max(light.y, 1e-30F)),
                                         glm::vec4(light.y * totals_[kind]));
                continue;
            }
            if (std::exchange(last, &vertex) != &vertex)
                part = kind == diffuse ? vertex.bsdf.diffuse_part() : vertex.bsdf.specular_part();
            const glm::vec3 albedo = glm::max(part->diffuse_albedo() + part->specular_albedo(), 1e-12F);
            add_path(kind, integrator_.trace(vertex, *part, sequence), albedo,
                     weighted(albedo, totals_[kind] / mean_component(albedo)), pixel);
        }
    }

private:
    static glm::vec4 weighted(glm::vec3 albedo, float weight) {
        return glm::vec4(albedo, mean_component(albedo)) * weight;
    }

    const Vertex& choose_layer(int kind, Sequence& sequence) const {
        if (vertices_.size() == 1) return vertices_[0];
        float u = sequence.next_pair().x * totals_[kind];
        std::size_t chosen = 0;
        for (std::size_t i = 0; i < vertices_.size() && u >= 0; u -= weights_[kind][i++])
            if (weights_[kind][i] > 0) chosen = i;
        return vertices_[chosen];
    }

    void add_path(int kind, const Integrator::PathSample& path, glm::vec3 albedo, glm::vec4 weight,
                  Pixel& pixel) const {
        // Alpha can only let the background through evenly. What a tint lets through beyond that is added as light.
        const float transparency = -max_component(-path.background);
        const glm::vec3 light = path.direct + (path.background - transparency) * settings_.backdrop;
        pixel.direct[kind].add({light / albedo, transparency / mean_component(albedo)}, weight);
        pixel.indirect[kind].add({path.indirect / albedo, 0}, weight);
        if (kind == specular) pixel.seen += glm::vec4(path.seen, glm::dot(path.seen, path.seen));
    }

    const FilmSettings& settings_;
    const Integrator& integrator_;
    const Fragments& source_;
    std::uint32_t seed_;

    glm::ivec2 at_{0};
    std::vector<Fragment> fragments_;
    std::vector<Vertex> vertices_;
    std::array<std::vector<float>, kind_count> weights_;  // Of each vertex, for each kind of path.
    glm::vec3 totals_{0};
};

Film::Film(FilmSettings settings)
    : settings_(std::move(settings)), pixels_(settings_.size.x, settings_.size.y, {}),
      guides_(settings_.size.x, settings_.size.y, {}) {}

glm::ivec2 Film::block_of(glm::ivec2 pixel) const {
    return (pixel + settings_.corner % block_side) / block_side;
}

void Film::for_each_row(int rows, const std::function<void(int)>& body) const {
    const std::thread::id caller = std::this_thread::get_id();
    parallel_for(rows, 1, [&](int row, int) {
        body(row);
        if (std::this_thread::get_id() == caller) settings_.keep_alive();
    });
}

// The total noise is least when each kind of light gets paths in proportion to its standard deviation.
Film::Paths Film::paths_for(const Pixel& pilot, float fragments) const {
    constexpr float darkest = 0.01F;  // Noise in less light than this is judged as if against this much.
    glm::vec3 brightness(pilot.exact), albedos(0), deviations(0, 0, std::sqrt(pilot.direct[shadow].variance()));
    for (const int kind : {diffuse, specular}) {
        brightness += glm::vec3(pilot.albedo[kind] * (pilot.direct[kind].mean() + pilot.indirect[kind].mean()));
        albedos[kind] = std::abs(pilot.albedo[kind].a);
    }
    const float transparency = albedos[specular] * pilot.direct[specular].mean().a;
    const float scale = glm::length(brightness) + transparency + darkest * fragments + 1e-30F;
    for (const int kind : {diffuse, specular})
        deviations[kind] =
            albedos[kind] / scale * std::sqrt(pilot.direct[kind].variance() + pilot.indirect[kind].variance());

    // A mirror needs a path in every sample, for the edges within it.
    const auto effort = float(settings_.effort);
    const glm::vec3 fewest(effort / 4,
                           std::max(2.0F, float(settings_.samples) * albedos.y / (albedos.x + albedos.y + 1e-30F)),
                           effort / 4);
    const glm::vec3 wanted = glm::max(glm::min(deviations, 4.0F) * effort, fewest);
    return glm::exp2(glm::round(glm::log2(wanted)));  // Sobol's points are best in powers of two.
}

// A pilot run, with one path of each kind in each pixel, measures the noise. Its paths are not kept, since a count that
// depended on a pixel's own paths would bias them.
void Film::plan(const ImageF& drawn, const Fragments& fragments, const Integrator& integrator) {
    const glm::ivec2 blocks = block_of(settings_.size - 1) + 1;
    Raster<Pixel> pilots(blocks.x, blocks.y, {});
    Raster<Guide> guides(blocks.x, blocks.y, {});
    for_each_row(blocks.y, [&](int row) {
        PixelTracer tracer(settings_, integrator, fragments, ~settings_.seed);
        const int first = row * block_side - settings_.corner.y % block_side;
        for (glm::ivec2 at(0, std::max(first, 0)); at.y < std::min(first + block_side, settings_.size.y); ++at.y) {
            for (at.x = 0; at.x < settings_.size.x; ++at.x) {
                Pixel& pilot = pilots.at(block_of(at).x, row);
                tracer.begin(at, drawn.at(at.x, at.y), pilot, guides.at(block_of(at).x, row));
                for (int kind = 0; kind < kind_count; ++kind) tracer.trace(kind, 1, 1, pilot);
            }
        }
    });
    plan_ = {blocks.x, blocks.y};
    for_each_row(blocks.y, [&](int y) {
        for (int x = 0; x < blocks.x; ++x) {
            Pixel sum;
            float weight = 0;
            for (int v = std::max(y - 1, 0); v <= std::min(y + 1, blocks.y - 1); ++v) {
                for (int u = std::max(x - 1, 0); u <= std::min(x + 1, blocks.x - 1); ++u) {
                    const Pixel& pilot = pilots.at(u, v);
                    sum.exact += pilot.exact;
                    weight += guides.at(u, v).weight;
                    for (int kind = 0; kind < kind_count; ++kind) {
                        sum.albedo[kind] += pilot.albedo[kind];
                        sum.direct[kind].add(pilot.direct[kind]);
                        if (kind != shadow) sum.indirect[kind].add(pilot.indirect[kind]);
                    }
                }
            }
            plan_.at(x, y) = paths_for(sum, weight);
        }
    });
}

void Film::add(const ImageF& drawn, const Fragments& fragments, const Integrator& integrator) {
    const bool needs_paths = integrator.needs_paths();
    if (plan_.count() == 0 && !settings_.paths && needs_paths) plan(drawn, fragments, integrator);
    const auto paths_before = [&](int paths, int sample) {
        return int((std::int64_t{paths} * sample + settings_.samples - 1) / settings_.samples);
    };
    for_each_row(settings_.size.y, [&](int y) {
        PixelTracer tracer(settings_, integrator, fragments, settings_.seed);
        for (int x = 0; x < settings_.size.x; ++x) {
            Pixel& pixel = pixels_.at(x, y);
            tracer.begin({x, y}, drawn.at(x, y), pixel, guides_.at(x, y));
            if (!needs_paths) continue;
            const glm::ivec2 block = block_of({x, y});
            const Paths paths = settings_.paths ? tracer.share_out(*settings_.paths) : plan_.at(block.x, block.y);
            for (int kind = 0; kind < kind_count; ++kind)
                tracer.trace(kind, paths_before(paths[kind], added_ + 1) - paths_before(paths[kind], added_),
                             settings_.paths.value_or(paths[kind]), pixel);
        }
    });
    ++added_;
}

NoisyLight Film::noisy_light(int kind, bool is_direct) const {
    NoisyLight light{{settings_.size.x, settings_.size.y}, {settings_.size.x, settings_.size.y}};
    light.has_highlights = kind == specular && is_direct;
    if (kind == specular) light.seen = {settings_.size.x, settings_.size.y};
    for (std::size_t i = 0; i < pixels_.count(); ++i) {
        const Pixel& pixel = pixels_.data()[i];
        const Estimate& estimate = is_direct ? pixel.direct[kind] : pixel.indirect[kind];
        const auto count = float(std::max(estimate.count, 1));
        light.mean.data()[i] = estimate.mean();
        light.variance.data()[i] = estimate.weights.a > 0 ? estimate.variance() / count : -1;
        if (kind != specular) continue;
        const glm::vec4 seen = pixel.seen / count;
        light.seen.data()[i] = {glm::vec3(seen),
                                std::max(seen.a - glm::dot(glm::vec3(seen), glm::vec3(seen)), 0.0F) / count};
    }
    return light;
}

ImageF Film::develop() const {
    ImageF image(settings_.size.x, settings_.size.y);
    for (std::size_t i = 0; i < pixels_.count(); ++i) image.data()[i] = pixels_.data()[i].exact / float(added_);
    const auto add_light = [&](int kind, bool is_direct) {
        NoisyLight noisy = noisy_light(kind, is_direct);
        if (std::ranges::all_of(noisy.mean.pixels(), [](glm::vec4 light) { return light == glm::vec4(0); })) return;
        if (is_direct && kind != shadow) {
            // A highlight may be smaller than a pixel, so it looks like noise, and a blur would spread it far. What
            // lies well beyond white stays where it is.
            constexpr float brightest = 1.5F;
            for (std::size_t i = 0; i < pixels_.count(); ++i) {
                const glm::vec4 shown = pixels_.data()[i].albedo[kind] * noisy.mean.data()[i] / float(added_);
                const float kept = brightest / std::max(max_component(shown), brightest);
                image.data()[i] += shown * (1 - kept);
                noisy.mean.data()[i] *= kept;
                if (noisy.variance.data()[i] > 0) noisy.variance.data()[i] *= square(kept);
            }
        }
        const ImageF light = settings_.denoises ? denoise(std::move(noisy), guides_) : std::move(noisy.mean);
        for (std::size_t i = 0; i < pixels_.count(); ++i)
            image.data()[i] += pixels_.data()[i].albedo[kind] * light.data()[i] / float(added_);
        settings_.keep_alive();
    };
    for (int kind = 0; kind < kind_count; ++kind) add_light(kind, true);
    for (int kind = 0; kind < shadow; ++kind) add_light(kind, false);
    return image;
}

}  // namespace tintype::trace
