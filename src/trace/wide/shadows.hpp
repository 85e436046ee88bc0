#if defined(TINTYPE_WIDE_SHADOWS) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_SHADOWS
#undef TINTYPE_WIDE_SHADOWS
#else
#define TINTYPE_WIDE_SHADOWS
#endif

#include "trace/wide/media.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

// Light that glass turns by less than this many radians, as a window does, is taken to pass straight through. Shadow
// rays then carry it, unless it ends in a denser medium than it began in. Paths and photons carry the rest.
constexpr float straight_angle = 0.01F;

// `ratio` is the index of refraction at the light's end over that at the lit end.
HWY_INLINE Mask is_carried_by_shadow_rays(Float turn, Float ratio) {
    return (turn < straight_angle) & (ratio > 0.999F);
}

// The share of light that the clear shapes on each ray let through. With `ignores_bending`, all glass is like a window.
HWY_NOINLINE inline Vec3 pass_clear_shapes(const Scene& scene, Rays rays, Media media, Mask active,
                                           bool ignores_bending) {
    Vec3 passing = only(active, all3(1)), turn = all3(0);
    Float ratio = 1;
    const Sequence unused(0, 0);
    rays.sets = ShapeSet::clear_casters;
    for (int layer = 0; layer < most_layers && any(active); ++layer) {
        const Hits hits = intersect(scene, rays, active);
        passing *=
            media.transmittance(scene, hits.distance - rays.near, active & (hits.found() | (media.closed[0] > 0)));
        active &= hits.found();
        const Float opacity = opacity_at(scene, hits, active);
        const Mask transmits = active & has(hits.identity.traits, Trait::transmits) & (opacity > 0);
        Vec3 through = all3(0);
        rays.near = just_past(hits.distance);
        if (any(transmits)) {
            Points points = points_at(scene, rays.origin, rays.direction, hits, transmits);
            const Surfaces s = surfaces_at(scene, hits, points, transmits, every_lane(false));
            const Float rounding = points.rounding;
            const Crossing crossing = cross_surface(scene, points, media, 1, rays.sets, transmits, unused);
            const Interface interface = interface_of(crossing, points, s);
            const Float cosine = abs(dot(s.normal, rays.direction));
            const Float reflected = select(
                interface.is_bare, fresnel_reflectance(cosine, max(interface.eta, 1 / interface.eta)),
                select(is_model(hits.identity.traits, Model::pbr),
                       mix(max_component(s.dielectric.xyz), s.dielectric.w, schlick_weight(cosine)), s.reflectivity));
            const Mask is_frosted =
                crossing.is_solid & ~equal(interface.eta, 1) & (square(s.roughness) > straight_angle / 2);
            through =
                select(interface.is_bare & ~interface.tints, all3(1), s.color * (s.transmission * (1 - s.metallic)));
            through = only(transmits & ~(is_frosted & every_lane(!ignores_bending)),
                           through * crossing.tint * (1 - reflected));
            // Snell's law in vector form gives the turn, to first order.
            const Float change = safe_sqrt(square(crossing.far_ior) - 1 + square(cosine)) -
                                 safe_sqrt(square(crossing.near_ior) - 1 + square(cosine));
            turn += only(crossing.is_solid, (s.normal + rays.direction * cosine) * change);
            ratio *= crossing.closed_ratio();
            assign(media, crossing.is_solid, crossing.beyond);
            rays.near += only(transmits & (points.rounding > rounding),
                              2 * points.rounding / max(abs(dot(points.face, rays.direction)), 0.01F));
        }
        passing *= select(active, mix(all3(1), through, opacity), all3(1));
        // Later glass would hardly turn a ray back exactly.
        if (!ignores_bending)
            passing = only((media.closed[0] > 0) | (media.open > 0) | (length(turn) < 10 * straight_angle), passing);
        active &= is_positive(passing);
    }
    return only(~active & (every_lane(ignores_bending) | is_carried_by_shadow_rays(length(turn), ratio)), passing);
}

// The share of the light from `reach` metres along `direction` that gets to each point.
HWY_NOINLINE inline Vec3 visibility(const Scene& scene, const Points& points, const Media& media, const Vec3& direction,
                                    const Float& reach, const Mask& active, bool ignores_bending) {
    const Mask is_tested = active & points.has_trait(Trait::receives_shadows);
    if (!any(is_tested)) return all3(1);
    // Light that grazes a coarse mesh starts from the smooth surface, or the facets would shadow each other.
    const Float cosine = dot(points.face, direction);
    const Mask is_from_behind = points.has_trait(Trait::transmits_diffusely) & (cosine < 0);
    const Vec3 start = points.start_toward(flipped(is_from_behind, points.face));
    const Vec3 lift = only(~is_from_behind, points.bulge * saturate(1 - cosine / 0.3F));
    const Vec3 way = direction * reach + (points.position - start - lift);
    const Float distance = length(way);
    const Rays rays{start + lift, 0, way / distance, distance, points.meets(ShapeSet::opaque_casters)};

    Mask is_open = is_tested & ~is_occluded(scene, rays, is_tested);
    // The smooth surface may lie beyond a wall.
    if (const Mask is_lifted = is_open & (squared_length(lift) > 0); any(is_lifted))
        is_open &= ~is_occluded(scene, {start, 0, normalize(lift), length(lift), rays.sets}, is_lifted);
    const Vec3 passing = scene.has_any(ShapeSet::clear_casters) && any(is_open)
                             ? pass_clear_shapes(scene, rays, media, is_open, ignores_bending)
                             : only(is_open, all3(1));
    return select(is_tested, passing, all3(1));
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
