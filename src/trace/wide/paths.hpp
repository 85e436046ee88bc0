#if defined(TINTYPE_WIDE_PATHS) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_PATHS
#undef TINTYPE_WIDE_PATHS
#else
#define TINTYPE_WIDE_PATHS
#endif

#include "trace/radiance_cache.hpp"
#include "trace/wide/direct_light.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

// Direct light has sharp edges, and indirect light has more noise, so they are denoised apart. The light of a rough
// surface in a mirror counts as indirect.
struct PathLight {
    Vec3 direct, indirect;
    Float rays;  // How many it took, without shadow rays.
};

// What a path finds through sharp reflections and refractions.
struct Seen {
    Float transparency;  // The share of the background that shows.
    Vec3 albedo;         // Of the rough lobes. The indirect light is in proportion to it.
};

// The state of a path between two surfaces.
struct Paths {
    Rays ray;
    Hits hit;
    Vec3 throughput;
    Float scale;  // It brings the throughput to 1 at the first bounce.
    Sequence sequence;
    Float choice;  // One stratified number decides between all its lobes.
    Int bounce;
    Media media;
    Int channel;  // From its first refraction that spreads the colours, a path carries only one of them.
    Mask has_channel;

    // Where the lights were last sampled, for weighing a light that the path then hits.
    struct Origin {
        Vec3 position, normal, direction;
        Float pdf;
        Float ior_ratio;   // Of the present medium, over that there.
        Mask hits_lights;  // Otherwise samples or photons bring all their light.
    } origin;

    // Each of these sums up the bounces so far.
    Float alpha;  // The widest lobe.
    Mask is_direct;
    Mask is_diffuse;
    Mask was_spread;  // Some reflection was not a perfect mirror's.
    Mask is_only_refracted;
    Mask crossed_solid;
    Mask starts_at_mirror;
    Mask takes_lights;
    Mask is_under_coat;

    Vec3 to_camera;
    Float first_cosine;
    Float fog_distance, fog_factor;

    PathLight light;
    Seen seen;
    Int slot;  // Where those two go: the index of the sums, times `lanes`, plus the lane.

    HWY_INLINE Mask is_sharp() const { return alpha < sharp_alpha; }
    HWY_INLINE Int sets() const { return select(is_diffuse, Int(ShapeSet::casters), Int(ShapeSet::visible)); }

    // Whether a sample of a light could have come the same way.
    HWY_INLINE Mask is_shared() const {
        return (origin.pdf > 0) & is_carried_by_shadow_rays(length(ray.direction - origin.direction), origin.ior_ratio);
    }

    HWY_INLINE void add(Mask mask, Vec3 radiance, Mask as_direct) {
        light.direct += only(mask & as_direct, throughput * radiance);
        light.indirect += only(mask & ~as_direct, throughput * radiance);
    }
    HWY_INLINE void add(Mask mask, Vec3 radiance) { add(mask, radiance, is_direct); }

    // Alpha can only let the background through evenly. What a tint lets through beyond that is added as light.
    void add_background(const Mask& mask, const Float& share, glm::vec3 color) {
        const Vec3 shown = only(mask, throughput * share);
        const Float even = -max_component(-shown);
        seen.transparency += even;
        light.direct += (shown - all3(even)) * wide(color);
    }
};

// Chooses a colour for the lanes that may need one here. The others keep theirs, or green.
HWY_INLINE Int channel_at(const Points& points, Int channel, Mask has_channel, const Sequence& sequence) {
    const Mask chooses = points.has_trait(Trait::disperses) & ~has_channel;
    channel = select(has_channel, channel, Int(1));
    return any(chooses) ? select(chooses, to_int(3 * sequence.pair(for_color).x), channel) : channel;
}

// Weighs paths by the lights that lie on their rays: those of the scene, the sky and emissive surfaces.
class LightsOnRays {
public:
    explicit LightsOnRays(const LitShapes& shapes) : shapes_(shapes), lighting_(shapes.lighting) {}

    void add_lights(Paths& p, Mask active, const Mask& is_shared, const Relief* relief) const {
        active &= p.origin.hits_lights & (~p.was_spread | is_shared);
        for (const Lighting::Group& group : lighting_.groups) {
            if (group.is_exact || group.is_emission() || !any(active)) continue;
            const LightTree& tree = group.tree;
            for_each_light_near(
                tree, p.ray.origin, p.ray.direction, p.hit.distance, active, [&](std::uint32_t index) HWY_ATTR {
                    if ((tree.lights[index].flags & Light::is_hit_by_paths) == 0) return;
                    const auto light = broadcast<Lights>(tree.lights[index]);
                    const LightSample met = meet_light(tree.kind, light, p.ray.origin, p.ray.direction, p.hit.distance);
                    const Mask is_hit = active & is_positive(met.light);
                    if (!any(is_hit)) return;
                    const Float pdf = tree.kind == LightKind::sphere ? met.pdf : flat_pdf(p, tree, light, met.distance);
                    p.add(is_hit, met.light * (relief_of(light, relief) *
                                               weight_of_hit(p, tree, index, pdf, is_hit & is_shared)));
                });
        }
    }

    void add_sky(Paths& p, const Mask& active, const Mask& is_shared) const {
        const Backdrop& backdrop = shapes_.settings.backdrop;
        Float rest = 1;
        if (any(active & (p.is_only_refracted | p.starts_at_mirror))) {
            const Float through = select(
                p.crossed_solid,
                smoothstep(backdrop.through_solids.x, backdrop.through_solids.y, -dot(p.ray.direction, p.to_camera)),
                smoothstep(backdrop.through_sheets.x, backdrop.through_sheets.y, p.first_cosine));
            const Float share = select(p.is_only_refracted, through,
                                       only(p.starts_at_mirror & p.takes_lights, float(backdrop.shows_in_mirrors)));
            p.add_background(active, share, backdrop.color);
            const Mask is_behind = p.is_only_refracted & (~p.crossed_solid | (dot(p.ray.direction, p.to_camera) < 0));
            rest = (1 - share) * select(is_behind, Float(backdrop.surroundings), Float(1));
        }
        const SkySample sky = sky_toward(lighting_.environment, p.ray.direction);
        // On a matte surface, the part of the sky that paths find is as smooth and as noisy as bounced light.
        p.add(active, sky.radiance * (rest * select(is_shared, mis_weight(p.origin.pdf, sky.pdf), Float(1))),
              p.is_direct & ~p.is_diffuse);
    }

    void add_emission(Paths& p, const Vec3& emission, const Mask& active) const {
        Int index = 0, is_light = 0;
        for (const int lane : LanesOf(active & p.is_shared())) {
            const std::optional<std::uint32_t> found = lighting_.emitters.find(p.hit.at(lane));
            if (!found) continue;
            set_lane(index, lane, lighting_.groups.back().tree.places[*found]);
            set_lane(is_light, lane, 1);
        }
        Float weight = 1;
        if (const Mask is_sampled = has(is_light, 1); any(is_sampled)) {
            const LightTree& tree = lighting_.groups.back().tree;
            const auto light = look_up<Lights>(tree.lights, index, is_sampled);
            weight = only(~is_sampled | has(light.flags, Light::is_hit_by_paths),
                          weight_of_hit(p, tree, index, flat_pdf(p, tree, light, p.hit.distance), is_sampled));
        }
        p.add(active, emission * weight);
    }

private:
    static Float flat_pdf(const Paths& p, const LightTree& tree, const Lights& light, const Float& distance) {
        const Vec3 way = p.ray.origin + p.ray.direction * distance - p.origin.position;
        return FlatView(tree.kind, light, p.origin.position).pdf(normalize(way), length(way));
    }

    static Float weight_of_hit(const Paths& p, const LightTree& tree, const Int& index, const Float& pdf,
                               const Mask& is_shared) {
        const Float chance = probability_of_light(tree, index, p.origin.position, p.origin.normal, is_shared);
        return select(is_shared, mis_weight(p.origin.pdf, pdf * chance), Float(1));
    }

    const LitShapes& shapes_;
    const Lighting& lighting_;
};

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
