#if defined(TINTYPE_WIDE_ROW_TRACER) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_ROW_TRACER
#undef TINTYPE_WIDE_ROW_TRACER
#else
#define TINTYPE_WIDE_ROW_TRACER
#endif

#include "trace/wide/film_rows.hpp"
#include "trace/wide/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

// One sample of an image, as the rows need it.
struct Exposure {
    const FilmSettings& settings;
    const LitShapes& shapes;
    const RadianceCache& cache;
    const FragmentSource& fragments;
    const ImageF* drawn;
    int sample;
    const PathPlan* plan;   // Without it, the paths of the settings are shared out among the kinds.
    bool is_pilot = false;  // Then each kind gets one path.
    std::vector<PathTracer::Visit>* visits = nullptr;  // Then each path gets sums of its own.
};

// Traces one sample of one row.
class RowTracer {
public:
    RowTracer(const Exposure& exposure, Row& row, int y)
        : exposure_(exposure), settings_(exposure.settings), shapes_(exposure.shapes), row_(row), y_(y),
          diffuse_(shapes_, exposure.cache, row.sums[diffuse_paths], nullptr, exposure.visits),
          specular_(shapes_, exposure.cache, row.sums[exposure.visits != nullptr ? diffuse_paths : specular_paths],
                    exposure.visits != nullptr ? nullptr : &row.seen, exposure.visits) {}

    void run() {
        row_.pixels.resize((settings_.size.x + lanes - 1) / lanes);
        for (x_ = 0; x_ < settings_.size.x; x_ += lanes) trace_pixels(row_.pixels[x_ / lanes]);
        diffuse_.finish();
        specular_.finish();
    }

private:
    // The part of each pixel's paths that a layer takes, from 0 to 1.
    struct Share {
        Float from, to;
        Float weight;  // Of all layers.
    };

    void trace_pixels(Pixels& pixels) {
        Vec4 drawn{};
        Int layers = 0;
        Share share{0, 0, 0};
        std::array<std::size_t, lanes> firsts{};
        found_.clear();
        for (int lane = 0; lane < std::min(lanes, settings_.size.x - x_); ++lane) {
            if (exposure_.drawn != nullptr) set_lane(drawn, lane, exposure_.drawn->at(x_ + lane, y_));
            firsts[lane] = found_.size();
            exposure_.fragments({x_ + lane, y_}, found_);
            float weight = 0;
            for (std::size_t i = firsts[lane]; i < found_.size(); ++i) weight += found_[i].weight;
            set_lane(layers, lane, std::uint32_t(found_.size() - firsts[lane]));
            set_lane(share.weight, lane, weight);
        }
        pixels.exact += drawn;
        for (std::uint32_t layer = 0; any(layers > layer); ++layer) {
            const Mask active = layers > layer;
            std::uint32_t traits = 0;
            for (const int lane : LanesOf(active))
                traits |= shapes_.scene.shape_identities()[found_[firsts[lane] + layer].shape].traits;
            const int words = words_in<Fragments> - words_in<Surfaces> +
                              surface_words(has(settings_.is_lightmap ? 0 : traits, Trait::has_layers));
            for (const int lane : LanesOf(active)) set_lane(fragments_, lane, found_[firsts[lane] + layer], words);
            share.from = share.to;
            share.to = select(layers > layer + 1, share.from + fragments_.weight / share.weight, Float(1));
            trace_layer(FirstVertices(shapes_, fragments_, active, settings_.is_lightmap), share, drawn, active,
                        pixels);
        }
    }

    void trace_layer(const FirstVertices& first, const Share& share, const Vec4& drawn, const Mask& active,
                     Pixels& pixels) {
        const Vertices& at = first.vertices;
        const Mask is_catcher = active & is_model(at.points.identity.traits, Model::shadow_catcher),
                   is_lit = active & ~is_catcher;
        const Vec3 matte = only(is_lit, at.bsdf.diffuse_albedo()), glossy = only(is_lit, at.bsdf.specular_albedo());
        const Float weight = only(active & is_finite(matte + glossy), fragments_.weight);
        pixels.diffuse_albedo += only(weight > 0, matte * weight);
        pixels.specular_albedo += only(weight > 0, glossy * weight);
        pixels.full_shadow += (Vec4{all3(0), 1} - drawn) * only(is_catcher, weight);
        if (exposure_.visits == nullptr) {
            const Vec3 light =
                exact_light(shapes_, at.points, at.bsdf, fragments_.relief, is_lit) + caustic(at, is_lit, pixels);
            pixels.exact.xyz += only(is_lit & is_finite(light), light * weight);
            pixels.add_to_guide(at, weight, weight > 0);
        }
        if (!shapes_.needs_paths()) return;

        constexpr float least_albedo = 1e-5F;  // Less is not worth a path.
        Vec3 albedos = Vec3{mean_component(matte), mean_component(glossy), only(is_catcher, 1)};
        albedos = {only(albedos.x * weight >= least_albedo, albedos.x),
                   only(albedos.y * weight >= least_albedo, albedos.y), albedos.z};
        Vec3 paths = paths_for(albedos);
        // A glint on an edge may outweigh all of a pixel's other samples, so a fragment that mostly reflects gets a
        // path.
        if (exposure_.plan != nullptr)
            paths.y = max(paths.y, only(albedos.y > albedos.x, float(std::bit_ceil(unsigned(settings_.samples)))));
        if (any(albedos.x > 0)) trace_diffuse(first, deal(diffuse_paths, paths.x, share, albedos.x > 0));
        if (any(albedos.y > 0)) trace_specular(first, deal(specular_paths, paths.y, share, albedos.y > 0));
        if (any(is_catcher) && exposure_.visits == nullptr)
            trace_shadows(first, deal(shadow_paths, paths.z, share, is_catcher));
    }

    // Photons are smooth, so those of a pixel's first fragment serve the others that lie well within their radius.
    Vec3 caustic(const Vertices& at, Mask active, Pixels& pixels) const {
        active &= at.points.has_trait(Trait::receives_shadows) & (max_component(at.bsdf.lambert()) > 1e-5F);
        if (shapes_.caustics.empty() || !any(active)) return all3(0);
        const Mask is_known = every_lane(shapes_.settings.lasts) & (pixels.weight > 0) &
                              (pixels.guide.normal_variance < 0.01F) &
                              (dot(at.bsdf.normal, pixels.guide.normal) > 0.9F) &
                              (squared_length(at.points.position - pixels.guide.position) <
                               square(min(4 * fragments_.pixel_size.x, pixels.caustic.w / 4)));
        Vec4 light = caustic_light(shapes_, at.points, active & ~is_known);
        assign(light, is_known, pixels.caustic);
        assign(pixels.caustic, equal(pixels.weight, 0), light);
        return only(active, at.bsdf.lambert() * light.xyz);
    }

    // For each kind, over all samples.
    Vec3 paths_for(const Vec3& albedos) const {
        if (exposure_.is_pilot) return all3(1);
        if (exposure_.plan == nullptr) {
            const Vec3 roots = sqrt(albedos),
                       paths = 0.5F + roots * (float(*settings_.paths) / max(roots.x + roots.y + roots.z, 1e-30F));
            return {floor(paths.x), floor(paths.y), floor(paths.z)};
        }
        Vec3 paths = all3(0);
        for (int lane = 0; lane < std::min(lanes, settings_.size.x - x_); ++lane)
            set_lane(paths, lane, exposure_.plan->paths_at({x_ + lane, y_}));
        return paths;
    }

    // The paths of one kind that a layer takes in this sample.
    struct Hand {
        int kind;
        Int first_index;
        Float count;
        Float weight;  // Of each.
        int most;

        HWY_INLINE Mask takes(int path) const { return count > float(path); }
    };

    // Deals each pixel's paths out to its samples, and those to its layers. Even samples come first, so that each half
    // of the paths is stratified, and spread over the whole pixel.
    Hand deal(int kind, const Float& paths, const Share& share, const Mask& active) {
        std::vector<Sums>& sums = row_.sums.at(kind);
        const int samples = settings_.samples, rank = exposure_.sample % 2 * ((samples + 1) / 2) + exposure_.sample / 2;
        const Int pixel = Sequence::pixel_number(lane_numbers() + (x_ + settings_.corner.x), y_ + settings_.corner.y);
        // Through a lens or a shutter, neighbours must not all take their few paths in the same samples.
        const Float shift = samples > 8 ? to_unit(hash(pixel)) : 0, each = paths / float(samples);
        const Float first = ceil(float(rank) * each - shift);
        Float count = select(every_lane(rank + 1 == samples), paths, ceil(float(rank + 1) * each - shift)) - first;
        Float weight = share.weight / select(each < 1, each, count);
        if (exposure_.visits == nullptr) {
            sums.resize(2 * row_.pixels.size());
            if (kind == specular_paths) row_.seen.resize(sums.size());
            // A pixel that has no path yet gets one, which counts only if no other follows.
            const Mask is_bare = ~is_positive(sums[x_ / lanes * 2].weight + sums[x_ / lanes * 2 + 1].weight);
            weight = select(is_bare & equal(count, 0), share.weight * 1e-3F, weight);
            count = max(count, only(is_bare, 1));
        }
        const Float offset = to_unit(hash(pixel + (exposure_.sample << 28))), from = floor(share.from * count + offset);
        count = only(active, floor(share.to * count + offset) - from);
        const Int stride = settings_.paths ? std::bit_ceil(unsigned(*settings_.paths)) : to_int(paths);
        return {kind, pixel * stride + to_int(first + from), count, weight, int(max_of_lanes(count))};
    }

    PathStart start_of(const Hand& hand, int path) {
        std::size_t sums = x_ / lanes * 2 + (settings_.samples > 1 ? exposure_.sample : path) % 2;
        if (exposure_.visits != nullptr) {
            sums = row_.sums[diffuse_paths].size();
            row_.sums[diffuse_paths].emplace_back();
        }
        return {hand.takes(path),
                hand.weight,
                Sequence(hand.first_index + path, 4 * settings_.seed + hand.kind),
                1,
                fragments_.fog_distance,
                &fragments_.relief,
                sums};
    }

    void trace_diffuse(const FirstVertices& first, const Hand& hand) {
        if (hand.most == 0) return;
        Vertices at = first.vertices;
        at.bsdf.keep_diffuse();
        for (int i = 0; i < hand.most; ++i) diffuse_.start(at, at.bsdf.diffuse_albedo(), start_of(hand, i));
    }

    void trace_specular(const FirstVertices& first, const Hand& hand) {
        if (hand.most == 0) return;
        Vertices at = first.vertices;
        at.bsdf.keep_specular();
        const Mask moves =
            (hand.count > 1) & (2 * mean_component(at.bsdf.rough_albedo()) < mean_component(at.bsdf.specular_albedo()));
        for (int i = 0; i < hand.most; ++i) {
            PathStart start = start_of(hand, i);
            if (any(moves | first.disperses())) {
                start.channel = channel_at(at.points, 1, every_lane(false), start.sequence);
                // The disc has a sample's share of the pixel.
                at = first.for_path(start.sequence, start.channel, moves & start.active,
                                    1 / std::sqrt(pi * float(settings_.samples)));
                at.bsdf.keep_specular();
            }
            specular_.start(at, at.bsdf.specular_albedo(), start);
        }
    }

    void trace_shadows(const FirstVertices& first, const Hand& hand) {
        const Vertices& at = first.vertices;
        const Vec3 luminance{0.2126F, 0.7152F, 0.0722F};
        const Media air{};
        for (int i = 0; i < hand.most; ++i) {
            PathStart start = start_of(hand, i);
            ReceivedLight light =
                sample_lights(shapes_,
                              {at.points, at.bsdf, air, start.active, takes_all_lights(shapes_.lighting, at.points),
                               every_lane(false), true, false, true},
                              start.sequence);
            Float choice = 0;
            const BsdfSample sample = at.bsdf.sample(start.sequence.pair(for_direction), choice);
            const SkySample sky = sky_toward(shapes_.lighting.environment, sample.direction);
            const Mask is_up = start.active & (sample.pdf > 0) & (dot(sample.direction, at.points.face) > 0);
            const Vec3 from_sky = only(is_up, sky.radiance * mis_weight(sample.pdf, sky.pdf));
            light.unshadowed += from_sky;
            light.shadowed += from_sky * visibility(shapes_.scene, at.points, air, sample.direction, float(far_away),
                                                    is_positive(from_sky), true);
            // The fragment's colour holds the light that OpenGL has found with and without its shadows.
            const Float whole = first.drawn_color.y + dot(light.unshadowed, luminance);
            const Float blocked = whole - first.drawn_color.x - dot(light.shadowed, luminance);
            const Mask counts = start.active & is_finite({whole, blocked, 0});
            Sums& sums = row_.sums[shadow_paths][start.sums];
            sums.light.direct += all3(only(counts, blocked * start.weight));
            sums.weight += all3(only(counts, whole * start.weight));
            sums.peaks.x = max(sums.peaks.x, only(counts, 4 * square(blocked * start.weight)));  // In four channels.
        }
    }

    const Exposure& exposure_;
    const FilmSettings& settings_;
    const LitShapes& shapes_;
    Row& row_;
    int x_ = 0;
    int y_;
    PathTracer diffuse_, specular_;
    std::vector<Fragment> found_;
    Fragments fragments_{};
};

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
