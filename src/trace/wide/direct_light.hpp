// The light that comes to a point straight from the lights, or as photons.
#if defined(TINTYPE_WIDE_DIRECT_LIGHT) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_DIRECT_LIGHT
#undef TINTYPE_WIDE_DIRECT_LIGHT
#else
#define TINTYPE_WIDE_DIRECT_LIGHT
#endif

#include "trace/lit_shapes.hpp"
#include "trace/wide/light_choice.hpp"
#include "trace/wide/shadows.hpp"
#include "trace/wide/sky.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

// Each light's shadow within a parallax map.
using Relief = std::array<Float, Lighting::relief_lights>;

HWY_INLINE Float relief_of(const Lights& light, const Relief* relief) {
    Float passing = 1;
    for (int i = 0; relief != nullptr && i < Lighting::relief_lights; ++i)
        assign(passing, has(light.flags, Light::first_relief << i), (*relief)[i]);
    return passing;
}

// OpenGL lights water by what it finds behind it on the screen, which would be wrong here.
HWY_INLINE Mask takes_all_lights(const Lighting& lighting, const Points& points) {
    return every_lane(lighting.transport != Transport::environment) | is_model(points.identity.traits, Model::water);
}

// Points that take samples of the lights.
struct Receivers {
    const Points& points;
    const Bsdf& bsdf;
    const Media& media;
    Mask active;
    Mask takes_lights;  // Otherwise it takes only the environment.
    Mask leaves_lights_to_photons;
    bool takes_exact_lights;  // Otherwise exact_light() has added them.
    bool has_path;            // A path goes on from it, and may hit the same light.
    bool ignores_bending;
    const Relief* relief = nullptr;
};

struct ReceivedLight {
    Vec3 shadowed, unshadowed;
};

// One sample of each group of lights, and of the environment.
HWY_NOINLINE inline ReceivedLight sample_lights(const LitShapes& shapes, const Receivers& to,
                                                const Sequence& sequence) {
    const Lighting& lighting = shapes.lighting;
    const Points& points = to.points;
    const Bsdf& bsdf = to.bsdf;
    const Mask none = every_lane(false);
    ReceivedLight sum{};
    const auto add = [&](const Vec3& light, const Vec3& direction, const Float& reach, const Mask& is_lit,
                         const Mask& has_shadow) HWY_ATTR {
        const Vec3 value = only(is_lit, light);
        sum.unshadowed += value;
        sum.shadowed += value * visibility(shapes.scene, points, to.media, direction, reach,
                                           is_positive(value) & has_shadow, to.ignores_bending);
    };
    for (std::uint32_t i = 0; i < lighting.groups.size(); ++i) {
        const Lighting::Group& group = lighting.groups[i];
        const LightTree& tree = group.tree;
        const bool is_emission = group.is_emission();
        if (group.is_exact && !to.takes_exact_lights) continue;
        Mask active = to.active & (to.takes_lights | every_lane(group.is_environment)) &
                      (is_emission ? bsdf.responds_to({false, none})
                                   : bsdf.responds_to({true, ~none}) & ~to.leaves_lights_to_photons);
        if (!any(active)) continue;
        Vec2 u = sequence.pair(for_lights + i);
        const LightChoice choice = choose_light(tree, points.position, bsdf.lit_side(), active, u.x);
        active &= choice.probability > 0;
        if (!any(active)) continue;
        const auto light = look_up<Lights>(tree.lights, choice.index, active);
        LightSample sample = sample_light(tree.kind, light, points.position, u);
        active &= is_positive(sample.light);
        if (!any(active)) continue;
        const Mask is_hit = has(light.flags, Light::is_hit_by_paths) & (sample.pdf > 0);
        const BsdfValue scattered = bsdf.evaluate(sample.direction, {!is_emission, is_emission ? none : ~is_hit});
        active &= is_positive(scattered.value);
        if (const Mask varies = active & has(light.flags, Light::varies); any(varies)) {
            Hits hits{};
            hits.weights = {light.part.x + light.part.z * sample.point.x, light.part.y + light.part.z * sample.point.y};
            hits.instance = light.instance;
            hits.triangle = light.triangle;
            for (const int lane : LanesOf(varies))
                set_lane(sample.light, lane,
                         shapes.scene.emission_at(hits.at(lane), -get_lane<glm::vec3>(sample.direction, lane)) /
                             get_lane<float>(sample.pdf, lane));
        }
        const Mask is_shared = is_hit & every_lane(to.has_path) & (every_lane(is_emission) | ~bsdf.is_toon());
        const Float weight = select(is_shared, mis_weight(sample.pdf * choice.probability, scattered.pdf), Float(1));
        add(scattered.value * sample.light * (weight * relief_of(light, to.relief) / choice.probability),
            sample.direction, reach_of(tree.kind, light, sample), active, has(light.flags, Light::casts_shadows));
    }
    if (const Mask active = to.active & bsdf.responds_to({false, none});
        lighting.environment.is_worth_sampling() && any(active)) {
        const SkySample sample = sample_sky(lighting.environment, sequence.pair(for_sky));
        const BsdfValue scattered = bsdf.evaluate(sample.direction, {false, none});
        add(scattered.value * sample.radiance * (mis_weight(sample.pdf, scattered.pdf) / sample.pdf), sample.direction,
            float(far_away), active & (sample.pdf > 0), ~none);
    }
    if (trace::max_component(lighting.ambient) > 0) {
        const Vec3 direction = cosine_direction(bsdf.normal, sequence.pair(for_ambient));
        add(wide(lighting.ambient) * bsdf.ambient,
            select(dot(direction, points.face) < 0, reflect(direction, points.face), direction), float(far_away),
            to.active & to.takes_lights, ~none);
    }
    return sum;
}

// The light of a few lights without a size, which needs no random numbers.
inline Vec3 exact_light(const LitShapes& shapes, const Points& points, const Bsdf& bsdf, const Relief& relief,
                        Mask active) {
    const Lighting& lighting = shapes.lighting;
    active &= takes_all_lights(lighting, points);
    Vec3 sum =
        only(active & is_model(points.identity.traits, Model::water), wide(lighting.open_ambient) * bsdf.ambient);
    for (const Lighting::Group& group : lighting.groups) {
        if (!group.is_exact || !any(active)) continue;
        for (const Light& one : group.tree.lights) {
            const auto light = broadcast<Lights>(one);
            const LightSample sample = sample_light(LightKind::sphere, light, points.position, {0, 0});
            const Vec3 value =
                only(active, sample.light * bsdf.evaluate(sample.direction, {true, every_lane(true)}).value *
                                 relief_of(light, &relief));
            sum += value * visibility(shapes.scene, points, Media{}, sample.direction,
                                      reach_of(LightKind::sphere, light, sample),
                                      is_positive(value) & has(light.flags, Light::casts_shadows),
                                      lighting.transport != Transport::all);
        }
    }
    return sum;
}

// The light that a white Lambertian surface reflects, and how far the photons there are spread.
HWY_NOINLINE inline Vec4 caustic_light(const LitShapes& shapes, const Points& points, const Mask& active) {
    PhotonOf<Float, Vec3> found{};
    for (const int lane : LanesOf(active))
        set_lane(found, lane,
                 shapes.caustics.light_at(get_lane<glm::vec3>(points.position, lane),
                                          get_lane<glm::vec3>(points.face, lane)));
    Mask is_lit = is_positive(found.power);

    // The photons may lie beyond a wall. A point above the way to one must see both its ends.
    const Vec3 from = points.position + points.face * points.rounding,
               to = found.position + found.face * found.rounding;
    const Vec3 above = (from + to) * 0.5F + (points.face + found.face) * (length(to - from) / 8 + points.rounding);
    for (const Vec3* end : {&from, &to})
        if (any(is_lit))
            is_lit &= ~is_occluded(
                shapes.scene,
                {*end, 0, normalize(above - *end), length(above - *end), points.meets(ShapeSet::opaque_casters)},
                is_lit);
    return {only(is_lit, found.power), select(found.radius > 0, found.radius, Float(infinity))};
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
