#if defined(TINTYPE_WIDE_PATH_TRACER) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_PATH_TRACER
#undef TINTYPE_WIDE_PATH_TRACER
#else
#define TINTYPE_WIDE_PATH_TRACER
#endif

#include "trace/wide/paths.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

// The sums of some pixels' paths. The light over the weight estimates the light without its albedo.
struct Sums {
    PathLight light;
    Vec3 weight;
    Vec2 peaks;  // The most direct and indirect light of one path, squared.
};

// What the first vertex of a path has beyond those that follow.
struct PathStart {
    Mask active;
    Float weight;
    Sequence sequence;
    Int channel;
    Float fog_distance;
    const Relief* relief;
    std::size_t sums;  // Their index.
};

// A wavefront path tracer with next-event estimation and multiple importance sampling. Paths that go on wait in queues
// until they fill the lanes again.
class PathTracer {
public:
    struct Visit : RadianceCache::Visit {
        std::uint32_t slot;
    };

    // With `visits`, paths do not read the cache, and list the cells that they pass. The light of a visit is then what
    // its path had found before.
    PathTracer(const LitShapes& shapes, const RadianceCache& cache, std::vector<Sums>& sums, std::vector<Seen>* seen,
               std::vector<Visit>* visits)
        : shapes_(shapes), scene_(shapes.scene), lighting_(shapes.lighting), settings_(shapes.settings),
          on_rays_(shapes), cache_(cache), sums_(sums), seen_(seen), visits_(visits) {}

    // Begins one path in each lane. The BSDF of `at` is a diffuse or a specular part, and `albedo` is its albedo.
    void start(const Vertices& at, const Vec3& albedo, const PathStart& first) {
        Paths p{};
        p.throughput = only(first.active, all3(first.weight));
        p.scale = 1 / max(first.weight * max_component(albedo), 1e-30F);
        p.sequence = first.sequence;
        p.choice = p.sequence.pair(for_choices).x;
        p.channel = first.channel;
        p.origin.ior_ratio = 1;
        p.origin.hits_lights = p.is_direct = p.is_only_refracted = every_lane(true);
        p.takes_lights = takes_all_lights(lighting_, at.points);
        p.starts_at_mirror = has(at.points.identity.traits, trait_of(Model::mirror) | trait_of(Model::water));
        p.to_camera = at.bsdf.to_eye;
        p.first_cosine = dot(at.bsdf.normal, at.bsdf.to_eye);
        p.fog_distance = first.fog_distance;
        // A mirror adds no fog of its own, as in OpenGL.
        p.fog_factor =
            settings_.fog ? fog_factor(p, first.active & ~is_model(at.points.identity.traits, Model::mirror)) : 1;
        p.slot = lane_numbers() + std::uint32_t(first.sums * lanes);
        sums_[first.sums].weight += only(first.active, albedo * first.weight);

        const Mask goes_on = leave(p, at, first.active, first.relief);
        const Mask ends = first.active & ~goes_on & is_finite(p.light.direct) & is_finite(p.light.indirect);
        Sums& sums = sums_[first.sums];
        add_lanes(sums.light, p.light, ends);
        sums.peaks = {max(sums.peaks.x, only(ends, squared_length(p.light.direct))),
                      max(sums.peaks.y, only(ends, squared_length(p.light.indirect)))};
        if (seen_ != nullptr) add_lanes((*seen_)[first.sums], p.seen, ends);
        enqueue(p, goes_on);
        work(lanes);
    }

    // The sums are whole only after this.
    void finish() { work(1); }

private:
    template <class Wide>
    HWY_INLINE static void add_lanes(Wide& sum, Wide& part, Mask mask) {
        for (int i = 0; i < words_in<Wide>; ++i) words_of(sum)[i] += only(mask, words_of(part)[i]);
    }

    template <class Wide>
    HWY_INLINE static void add_lane(Wide& sum, std::uint32_t to, const Wide& part, int from) {
        for (int i = 0; i < words_in<Wide>; ++i)
            reinterpret_cast<float*>(&sum)[i * lanes + to] += reinterpret_cast<const float*>(&part)[i * lanes + from];
    }

    // Glass and the rest have little work in common, so each has a queue. Together they hold less than three sets
    // of lanes.
    void enqueue(Paths& p, const Mask& mask) {
        const Mask is_glass = has(p.hit.identity.traits, Trait::transmits);
        for (const int glass : {0, 1}) {
            const Mask chosen = mask & (glass == 1 ? is_glass : ~is_glass);
            if (any(chosen)) queues_[glass].push(p, chosen);
        }
    }

    void work(int least) {
        for (;;) {
            Queue<Paths>& queue = queues_[std::size_t(queues_[1].size() > queues_[0].size())];
            if (queue.size() < least) return;
            Paths p;
            const Mask active = queue.pop(p), goes_on = arrive(p, active);
            const Vec2 peaks{squared_length(p.light.direct), squared_length(p.light.indirect)};
            for (const int lane :
                 LanesOf(active & ~goes_on & is_finite(p.light.direct) & is_finite(p.light.indirect))) {
                const auto slot = get_lane<std::uint32_t>(p.slot, lane);
                Sums& sums = sums_[slot / lanes];
                add_lane(sums.light, slot % lanes, p.light, lane);
                set_lane(
                    sums.peaks, int(slot % lanes),
                    glm::max(get_lane<glm::vec2>(sums.peaks, int(slot % lanes)), get_lane<glm::vec2>(peaks, lane)));
                if (seen_ != nullptr) add_lane((*seen_)[slot / lanes], slot % lanes, p.seen, lane);
            }
            enqueue(p, goes_on);
        }
    }

    // Each of the next three returns the lanes that go on.
    HWY_NOINLINE Mask arrive(Paths& p, Mask active) {
        const Sequence sequence = p.sequence.for_bounce(p.bounce);
        Points points = points_at(scene_, p.ray.origin, p.ray.direction, p.hit, active);
        points.rounding *= select(p.is_under_coat, Float(rounding_under_coat), Float(1));
        const Surfaces s = surfaces_at(scene_, p.hit, points, active, p.is_sharp());
        if (lighting_.transport != Transport::direct) {
            const Mask shines = active & p.takes_lights,
                       is_unlit = shines & is_model(points.identity.traits, Model::unlit);
            if (const Mask emits = shines & is_positive(s.emissive); any(emits))
                on_rays_.add_emission(p, s.emissive, emits);
            p.add(is_unlit, s.color);
            active &= ~is_unlit;
            // A lightmap holds bounced light already, so it only shows in reflections.
            Vec3 baked = all3(0);
            for (const int lane : LanesOf(active & shines & ~p.is_diffuse & points.has_trait(Trait::has_lightmap)))
                set_lane(baked, lane, scene_.baked_light_at(p.hit.at(lane)));
            p.add(active, s.color * baked);
        }
        p.is_direct &= p.is_sharp();
        // Past the last bounce, a path still goes through windows, as the shadow rays that it is weighed against do.
        const Mask is_last = p.bounce > settings_.bounces;
        active &= ~is_last | (points.has_trait(Trait::transmits) & (p.bounce < settings_.bounces + 9));
        if (!any(active)) return active;

        p.channel = channel_at(points, p.channel, p.has_channel, sequence);
        const Crossing crossing = cross_surface(scene_, points, p.media, p.channel, p.sets(), active, sequence);
        // After a rough bounce, reflections are roughened too. That blurs caustics that would otherwise be bright
        // specks: Kaplanyan and Dachsbacher, "Path Space Regularization for Holistic and Robust Light Transport", 2013.
        constexpr float most_added_alpha = 0.1F;
        Vertices at{
            points, crossing,
            make_bsdf(shapes_, points, crossing, s, -p.ray.direction, sqrt(min(p.alpha, most_added_alpha)), active)};
        if (any(active & is_last)) at.bsdf.keep_transmission(is_last);
        return leave(p, at, active, nullptr);
    }

    // Only the first vertex has a `relief`.
    HWY_NOINLINE Mask leave(Paths& p, const Vertices& at, Mask active, const Relief* relief) {
        const Sequence sequence = p.sequence.for_bounce(p.bounce);
        gather_light(p, at, active, sequence, relief);
        active = scatter(p, at, active, sequence);
        if (!any(active)) return active;

        // What receives no shadows sees only the sky.
        const Mask sees_shapes = (p.bounce > 0) | at.points.has_trait(Trait::receives_shadows) | ~p.is_diffuse;
        p.hit = first_surface(scene_, p.ray, active & sees_shapes, sequence);
        p.light.rays += 1;
        const Mask is_shared = p.is_shared();
        on_rays_.add_lights(p, active, is_shared, relief);
        if (any(active & ~p.hit.found())) on_rays_.add_sky(p, active & ~p.hit.found(), is_shared);
        active &= p.hit.found();
        if (lighting_.transport == Transport::direct) active &= has(p.hit.identity.traits, Trait::transmits);
        if (!any(active)) return active;
        p.throughput *= p.media.transmittance(scene_, p.hit.distance, active);
        if (settings_.fog) pass_through_fog(p, active & ~p.is_diffuse);
        p.bounce = p.bounce + 1;
        return active & ~end_in_cache(p, active);
    }

    HWY_INLINE static Mask leaves_lights_to_photons(const Paths& p, const Points& points) {
        return p.is_diffuse & points.has_trait(Trait::makes_caustics);
    }

    void gather_light(Paths& p, const Vertices& at, const Mask& active, const Sequence& sequence,
                      const Relief* relief) const {
        const bool is_first = relief != nullptr;
        Mask is_seen = every_lane(false);
        if (seen_ != nullptr && any(active & p.is_sharp())) {
            const Vec3 albedo = only(active & p.is_sharp(), p.throughput * at.bsdf.rough_albedo());
            is_seen = is_positive(albedo) & every_lane(!is_first);
            p.seen.albedo += albedo;
        }
        const Mask as_direct = p.is_direct & ~is_seen;
        const Receivers receivers{at.points, at.bsdf,        p.media,
                                  active,    p.takes_lights, leaves_lights_to_photons(p, at.points),
                                  !is_first, true,           lighting_.transport == Transport::direct,
                                  relief};
        p.add(active, sample_lights(shapes_, receivers, sequence).shadowed, as_direct);
        if (is_first) return;
        p.add(active & p.takes_lights & ~p.is_diffuse, wide(lighting_.open_ambient) * at.bsdf.ambient, as_direct);
        if (shapes_.caustics.empty()) return;
        // Looking photons up is slow, and their bounced light is smooth, so few such paths do it.
        const Float chance = select(p.is_sharp(), Float(1), Float(0.125F));
        const Mask looks = active & is_positive(at.bsdf.lambert()) & (sequence.unstratified(for_photons) < chance);
        if (any(looks))
            p.add(looks, at.bsdf.lambert() * caustic_light(shapes_, at.points, looks).xyz / chance, as_direct);
    }

    // Chooses the next ray.
    Mask scatter(Paths& p, const Vertices& at, Mask active, const Sequence& sequence) const {
        const Points& points = at.points;
        const Mask is_first = equal(p.bounce, 0);
        BsdfSample sample = at.bsdf.sample(sequence.pair(for_direction), p.choice);
        p.choice += sequence.unstratified(for_more_digits) * 0x1p-18F;
        p.choice = min(p.choice - floor(p.choice), below_one);
        p.throughput *= sample.weight;
        const Mask is_through = active & sample.is_through;
        if (any(is_through)) pass(p, at, is_through, sample);
        active &= is_positive(p.throughput);

        // A shading normal can send light to the wrong side of the triangle. It is folded back, so that none is lost.
        const Mask is_to_back = is_through | (sample.is_diffuse & points.has_trait(Trait::transmits_diffusely) &
                                              (dot(sample.direction, at.bsdf.normal) < 0));
        const Mask is_folded = is_to_back ^ (dot(sample.direction, points.face) < 0);
        const Vec3 direction = normalize(select(is_folded, reflect(sample.direction, points.face), sample.direction));
        const Mask is_found_otherwise = is_folded | at.bsdf.is_toon() | leaves_lights_to_photons(p, points);
        assign(p.origin, ~is_through,
               {points.position, at.bsdf.lit_side(), direction, only(~is_folded, sample.pdf), 1,
                ~is_found_otherwise & ((sample.pdf > 0) | ~p.was_spread)});
        p.was_spread |= sample.pdf > 0;
        p.is_only_refracted &= is_through;
        if (lighting_.transport == Transport::environment)
            p.takes_lights =
                ~sample.is_diffuse & points.has_trait(Trait::shows_other_objects) & (p.takes_lights | is_first);
        p.is_diffuse |= sample.is_diffuse;
        p.alpha = max(p.alpha, sample.alpha);
        p.is_direct &= is_first | p.is_sharp();
        p.is_under_coat = is_through & at.crossing.is_contact;
        p.ray = at.rays_toward(direction, is_through, p.sets());

        // Russian roulette. A sharp reflection is spared, since it would show the noise.
        const Mask is_spared = is_first | (p.is_sharp() & (p.bounce < 8));
        if (!any(active & ~is_spared)) return active;
        const Float survival = select(is_spared, Float(1), min(max_component(p.throughput) * p.scale, 1));
        p.throughput = p.throughput / max(survival, 1e-30F);
        return active & (sequence.unstratified(for_survival) < survival);
    }

    static void pass(Paths& p, const Vertices& at, const Mask& is_through, BsdfSample& sample) {
        const Crossing& crossing = at.crossing;
        const Mask is_split = is_through & at.points.has_trait(Trait::disperses) & ~p.has_channel;
        assign(p.throughput, is_split,
               p.throughput *
                   Vec3{only(equal(p.channel, 0), 3), only(equal(p.channel, 1), 3), only(equal(p.channel, 2), 3)});
        p.has_channel |= is_split;
        // Shadow rays pass straight through a rough sheet, so a path that shares their work must too.
        const Mask is_sheet = ~crossing.is_solid & ~is_model(at.points.identity.traits, Model::water);
        assign(sample.direction, is_through & is_sheet & (p.origin.pdf > 0), -at.bsdf.to_eye);
        const Mask crosses = is_through & crossing.is_solid;
        assign(p.media, crosses, crossing.beyond);
        assign(p.throughput, crosses, p.throughput * crossing.tint);
        assign(p.origin.ior_ratio, crosses, p.origin.ior_ratio * crossing.closed_ratio());
        p.crossed_solid |= crosses;
    }

    Float fog_factor(const Paths& p, const Mask& active) const {
        Float factor = 1;
        for (const int lane : LanesOf(active))
            set_lane(factor, lane, float(settings_.fog->visibility(get_lane<float>(p.fog_distance, lane))));
        return factor;
    }

    void pass_through_fog(Paths& p, const Mask& active) const {
        p.fog_distance += p.hit.distance;
        const Float factor = fog_factor(p, active),
                    passing = select(active, factor / max(p.fog_factor, 1e-30F), Float(1));
        p.fog_factor = factor;
        if (settings_.fog->color)
            p.add(active, wide(settings_.fog->color->linear) * (1 - passing));
        else
            p.add_background(active, 1 - passing, settings_.backdrop.color);
        p.throughput *= passing;
    }

    // A cell is a fraction as wide as the lobe has spread on its way, so the lobe blurs it more than the cell does. The
    // ray's octant keeps the two sides of a wall apart on a floor that runs beneath it. Gloss needs finer directions.
    HWY_INLINE std::array<Int, 2> cell_of(const Paths& p) const {
        const float per_unit = 1 / scene_.size();
        const Float width = p.hit.distance * min(p.alpha, 0.25F) * per_unit;
        const Int level = bits_of(width) & 0x7F800000;  // The power of two below it.
        const Vec3 position = (p.ray.origin + p.ray.direction * p.hit.distance) * (per_unit / from_bits(level));
        const Vec3 normal = flipped(dot(p.hit.normal, p.ray.direction) > 0, p.hit.normal), size = abs(normal);
        const Mask is_x = size.x > max(size.y, size.z), is_y = ~is_x & (size.y > size.z);
        const Mask is_negative = select(is_x, normal.x, select(is_y, normal.y, normal.z)) < 0;
        const Int left = Int(settings_.bounces) - p.bounce;
        Int kind = select(left < 16, left, Int(16));
        for (const Mask& bit : {is_x, is_y, is_negative, p.takes_lights, p.is_diffuse}) kind = kind << 1 | flag(bit, 1);
        const Vec3 heading =
            4 + p.ray.direction * select(has(p.hit.identity.traits, Trait::is_glossy), Float(2.999F), Float(0.999F));
        for (const Float& part : {heading.x, heading.y, heading.z}) kind = kind << 3 | to_int(part);
        Int place = hash(level | kind), check = place * 0x9E3779B9;
        // The offset keeps walls at round coordinates away from the cells' borders.
        for (const Int& part : {bits_of(floor(position.x + 0.37F)), bits_of(floor(position.y + 0.37F)),
                                bits_of(floor(position.z + 0.37F)), p.hit.instance}) {
            place = hash(place ^ part);
            check = (check + place) * 0x85EBCA6B;
        }
        return {place, check | 1};
    }

    // Returns the lanes that have ended.
    Mask end_in_cache(Paths& p, Mask active) const {
        constexpr std::uint32_t not_cached =
            Trait::transmits | Trait::makes_caustics | Trait::emits | trait_of(Model::unlit);
        active &= ~p.is_sharp() & ~has(p.hit.identity.traits, not_cached) & ~(p.bounce > settings_.bounces);
        if (settings_.fog) active &= p.is_diffuse;
        if (!any(active) || (visits_ == nullptr && cache_.empty())) return every_lane(false);
        const std::array<Int, 2> keys = cell_of(p);
        Vec3 radiance = all3(-1);
        for (const int lane : LanesOf(active)) {
            const auto key = get_lane<RadianceCache::Key>(keys, lane);
            if (visits_ != nullptr)
                visits_->push_back(
                    {{key, get_lane<glm::vec3>(p.throughput, lane), get_lane<glm::vec3>(p.light.indirect, lane)},
                     get_lane<std::uint32_t>(p.slot, lane)});
            else if (const glm::vec3* found = cache_.find(key))
                set_lane(radiance, lane, *found);
        }
        p.add(radiance.x >= 0, radiance, every_lane(false));
        return radiance.x >= 0;
    }

    const LitShapes& shapes_;
    const Scene& scene_;
    const Lighting& lighting_;
    const PathSettings& settings_;
    LightsOnRays on_rays_;
    const RadianceCache& cache_;
    std::vector<Sums>& sums_;
    std::vector<Seen>* seen_;
    std::vector<Visit>* visits_;
    std::array<Queue<Paths>, 2> queues_;
};

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
