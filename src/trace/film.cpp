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

// Deals a pixel's paths out to its samples. With fewer paths than samples, each run of samples gives one of its own a
// path. Every so-many-th sample would not do, because those can lie on one line.
int paths_in_sample(int paths, int sample, int samples, glm::ivec2 pixel) {
    const auto divided_up = [](int count, int factor, int divisor) {
        return int((std::int64_t{count} * factor + divisor - 1) / divisor);
    };
    if (paths >= samples) return divided_up(sample + 1, paths, samples) - divided_up(sample, paths, samples);
    if (paths == 0) return 0;
    const int run = sample * paths / samples, first = divided_up(run, samples, paths);
    const std::uint32_t random = run == 0 ? 0 : pcg_hash(pcg_hash(pixel.x + 32768 * pixel.y) + run);
    return int(sample == first + int(random % (divided_up(run + 1, samples, paths) - first)));
}

}  // namespace

void Film::Estimate::add(glm::vec4 light, glm::vec4 weight) {
    if (!is_finite(light)) light = glm::vec4(0);
    sum += light * weight;
    weights += weight;
    squares += glm::dot(light, light) * weight.a;
    squared_weights += square(weight.a);
    ++count;
}

void Film::Estimate::add(const Estimate& other) {
    sum += other.sum;
    weights += other.weights;
    squares += other.squares;
    squared_weights += other.squared_weights;
    count += other.count;
}

glm::vec4 Film::Estimate::mean() const {
    return sum / glm::max(weights, 1e-30F);
}

float Film::Estimate::effective_count() const {
    return std::max(square(weights.a) / std::max(squared_weights, 1e-36F), 1.0F);
}

float Film::Estimate::variance() const {
    const float squared_mean = glm::dot(mean(), mean()), paths = effective_count();
    if (paths < 1.5F) return squared_mean;
    return std::max(squares / weights.a - squared_mean, 0.0F) * paths / (paths - 1);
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
        return {glm::round(shares * (float(paths) / std::max(shares.x + shares.y + shares.z, 1e-30F))), 0};
    }

    // Traces this sample's share of the `paths` that the pixel has at one index of Paths.
    void trace(int index, int paths, int sample, int samples, Pixel& pixel) {
        const bool is_short = index == kind_count;
        const int kind = is_short ? diffuse : index;
        if (totals_[kind] < least_albedo) return;
        const int done = kind == shadow ? pixel.direct[kind].count
                         : is_short     ? pixel.direct[kind].count - pixel.indirect[kind].count
                                        : pixel.indirect[kind].count;
        // A glint on an edge may outweigh all of a pixel's other samples, so it always gets a path.
        const bool is_glint =
            kind == specular && !settings_.paths && paths < samples && totals_[specular] > totals_[diffuse];
        const int count =
            std::max(paths_in_sample(paths, sample, samples, at_), int(is_glint || (done == 0 && !is_short)));
        const float total = totals_[kind] * (is_glint ? float(paths) / float(samples) : 1);
        const std::uint32_t first =
            Sequence::first_index(at_, std::bit_ceil(unsigned(settings_.paths.value_or(paths))));
        std::optional<Bsdf> part;
        const Vertex* last = nullptr;
        for (int i = 0; i < count; ++i) {
            Sequence sequence(first + done + i, seed_ + index);
            const Vertex& vertex = choose_layer(kind, sequence);
            if (kind == shadow) {
                const glm::vec2 light = integrator_.trace_shadow(vertex, sequence);
                pixel.direct[shadow].add(glm::vec4(light.x / std::max(light.y, 1e-30F)), glm::vec4(light.y * total));
                continue;
            }
            if (std::exchange(last, &vertex) != &vertex)
                part = kind == diffuse ? vertex.bsdf.diffuse_part() : vertex.bsdf.specular_part();
            const glm::vec3 albedo = glm::max(part->diffuse_albedo() + part->specular_albedo(), 1e-12F);
            const glm::vec4 weight = weighted(albedo, total / mean_component(albedo));
            const Integrator::PathSample path = integrator_.trace(vertex, *part, sequence, is_short);
            if (is_short)
                pixel.direct[kind].add({path.direct / albedo, 0}, weight);
            else
                add_path(kind, path, albedo, weight, pixel);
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
        if (kind == diffuse) pixel.bounces += path.bounces;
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
    glm::vec3 brightness(pilot.exact), albedos(0);
    for (const int kind : {diffuse, specular}) {
        brightness += glm::vec3(pilot.albedo[kind] * (pilot.direct[kind].mean() + pilot.indirect[kind].mean()));
        albedos[kind] = std::abs(pilot.albedo[kind].a);
    }
    const float transparency = albedos[specular] * pilot.direct[specular].mean().a;
    const float scale = glm::length(brightness) + transparency + darkest * fragments + 1e-30F;
    const auto deviation = [&](int kind, float variance) {
        return std::min(albedos[kind] / scale * std::sqrt(variance), 4.0F);
    };
    const auto effort = float(settings_.effort);
    const auto rounded = [&](float relative_deviation, float fewest) {
        // Sobol's points are best in powers of two.
        return 1 << std::lround(std::log2(std::max(fewest, relative_deviation * effort)));
    };

    // A mirror needs a path in every sample, for the edges within it.
    const float mirror_paths =
        float(settings_.samples) * albedos[specular] / (albedos[diffuse] + albedos[specular] + 1e-30F);
    const int long_paths = rounded(deviation(diffuse, pilot.indirect[diffuse].variance()), effort / 2);
    // The longer a whole path is, the cheaper is direct light beside it, and the more samples of it pay.
    const float length = 1 + float(pilot.bounces) / float(std::max(pilot.indirect[diffuse].count, 1));
    const int direct_paths = rounded(deviation(diffuse, pilot.direct[diffuse].variance()) * std::sqrt(length), 1);
    return {long_paths,
            rounded(deviation(specular, pilot.direct[specular].variance() + pilot.indirect[specular].variance()),
                    std::max(mirror_paths, 2.0F)),
            rounded(std::sqrt(pilot.direct[shadow].variance()), effort / 2),
            direct_paths > long_paths ? direct_paths : 0};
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
                for (int kind = 0; kind < kind_count; ++kind) tracer.trace(kind, 1, 0, 1, pilot);
            }
        }
    });
    const auto paths_around = [&](glm::ivec2 block, int radius) {
        Pixel sum;
        float weight = 0;
        const glm::ivec2 low = glm::max(block - radius, 0), high = glm::min(block + radius, blocks - 1);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const Pixel& pilot = pilots.at(x, y);
                sum.exact += pilot.exact;
                sum.bounces += pilot.bounces;
                weight += guides.at(x, y).weight;
                for (int kind = 0; kind < kind_count; ++kind) {
                    sum.albedo[kind] += pilot.albedo[kind];
                    sum.direct[kind].add(pilot.direct[kind]);
                    if (kind != shadow) sum.indirect[kind].add(pilot.indirect[kind]);
                }
            }
        }
        return paths_for(sum, weight);
    };
    // The near neighbours show edges, and the far ones show light that paths find rarely.
    plan_ = {blocks.x, blocks.y};
    for_each_row(blocks.y, [&](int y) {
        for (int x = 0; x < blocks.x; ++x)
            plan_.at(x, y) = glm::max(paths_around({x, y}, 1), paths_around({x, y}, 4) / 2);
    });
}

void Film::add(const ImageF& drawn, const Fragments& fragments, const Integrator& integrator) {
    const bool needs_paths = integrator.needs_paths();
    if (plan_.count() == 0 && !settings_.paths && needs_paths) plan(drawn, fragments, integrator);
    for_each_row(settings_.size.y, [&](int y) {
        PixelTracer tracer(settings_, integrator, fragments, settings_.seed);
        for (int x = 0; x < settings_.size.x; ++x) {
            Pixel& pixel = pixels_.at(x, y);
            tracer.begin({x, y}, drawn.at(x, y), pixel, guides_.at(x, y));
            if (!needs_paths) continue;
            const glm::ivec2 block = block_of({x, y});
            const Paths paths = settings_.paths ? tracer.share_out(*settings_.paths) : plan_.at(block.x, block.y);
            for (int index = 0; index < Paths::length(); ++index)
                tracer.trace(index, paths[index], added_, settings_.samples, pixel);
        }
    });
    ++added_;
}

NoisyLight Film::noisy_light(int kind, bool is_direct) const {
    const glm::ivec2 size = settings_.size;
    NoisyLight light{{size.x, size.y}, {size.x, size.y}, {size.x, size.y}, is_direct};
    if (kind == specular) light.seen = {size.x, size.y};
    for (std::size_t i = 0; i < pixels_.count(); ++i) {
        const Pixel& pixel = pixels_.data()[i];
        const Estimate& estimate = is_direct ? pixel.direct[kind] : pixel.indirect[kind];
        const float count = estimate.effective_count();
        light.mean.data()[i] = estimate.mean();
        // A few paths may agree by chance.
        const float least =
            is_direct && kind != specular ? 0 : glm::dot(estimate.mean(), estimate.mean()) / square(count);
        light.variance.data()[i] = estimate.weights.a > 0 ? std::max(estimate.variance(), least) / count : -1;
        light.albedo.data()[i] = max_component(pixel.albedo[kind]) / float(added_);
        if (kind != specular) continue;
        const glm::vec4 seen = pixel.seen / float(std::max(estimate.count, 1));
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
