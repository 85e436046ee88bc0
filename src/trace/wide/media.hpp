// Tracks the solids that a ray is in. Radiance is kept over the square of the index of refraction, so it does not
// change at an interface.
#if defined(TINTYPE_WIDE_MEDIA) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_MEDIA
#undef TINTYPE_WIDE_MEDIA
#else
#define TINTYPE_WIDE_MEDIA
#endif

#include "trace/lit_shapes.hpp"
#include "trace/wide/points.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

struct Media {
    std::array<Int, 4> closed;  // From the highest priority down. See Identity::medium.
    Int open;                   // A mesh that is not closed may never be left, so it only absorbs, and only for now.

    HWY_INLINE void enter(Int medium) {
        for (Int& slot : closed) {
            const Int lower = select(medium > slot, slot, medium);
            slot = select(medium > slot, medium, slot);
            medium = lower;
        }
    }

    // Returns where it was among them.
    HWY_INLINE Mask leave(Int medium) {
        Mask is_found = every_lane(false);
        for (std::size_t i = 0; i < closed.size(); ++i) {
            is_found |= equal(closed[i], medium);
            closed[i] = select(is_found, i + 1 < closed.size() ? closed[i + 1] : Int(0), closed[i]);
        }
        return is_found;
    }

    // The share of light that a stretch of them lets through.
    Vec3 transmittance(const Scene& scene, const Float& distance, const Mask& active) const {
        const Int medium = select(closed[0] > 0, closed[0], open);
        const Mask is_inside = active & (medium > 0);
        if (!any(is_inside)) return all3(1);
        const Vec3 absorption = only(is_inside, look_up<MediumOf<Vec3>>(scene.media(), medium, is_inside).absorption);
        return any(is_positive(absorption)) ? exp(absorption * -distance) : all3(1);
    }
};

// What happens to a ray that passes a surface.
struct Crossing {
    Media beyond;
    Float near_ior, far_ior;
    Mask is_solid;
    Mask starts_in_solid;
    // Something opaque lies right behind it. It then counts as a coat on that, and the ray stays in its medium.
    Mask is_contact;
    Vec3 tint;  // Of a second solid that the ray enters there.

    // Their ratio, if the ray is known to be in the medium from now on.
    HWY_INLINE Float closed_ratio() const { return select(is_closed, far_ior / near_ior, Float(1)); }
    Mask is_closed;
};

// Looks for a surface that lies so close to each point that a ray which passes the point would step over it.
inline Hits find_touching(const Scene& scene, const Points& points, const Int& sets, const Mask& active,
                          const Sequence& sequence) {
    const Rays probe{points.position + points.face * points.rounding, 0, -points.face, 3.5F * points.rounding,
                     sets & ~points.identity.set & ~std::uint32_t{ShapeSet::sheet_casters | ShapeSet::sheet_others}};
    return first_surface(scene, probe, active, sequence);
}

// `channel` is 0, 1 or 2, for red, green or blue. Where two solids touch, both are crossed at once, and the rounding of
// the points grows to reach past both.
HWY_NOINLINE inline Crossing cross_surface(const Scene& scene, Points& points, const Media& media, const Int& channel,
                                           const Int& sets, const Mask& active, const Sequence& sequence) {
    const Mask none = every_lane(false);
    Crossing crossing{media, 1, 1, active & points.has_trait(Trait::is_solid), none, none, all3(1), none};
    Media before = media;
    const auto pass = [&](const Identities& solid, const Mask& is_back, const Mask& mask) HWY_ATTR {
        const Mask leaves = mask & is_back, was_in = crossing.beyond.leave(flag(leaves, solid.medium));
        before.enter(flag(leaves & ~was_in, solid.medium));
        crossing.beyond.enter(flag(mask & ~is_back, solid.medium));
    };
    if (const Mask may_touch = active & points.has_trait(Trait::may_touch); any(may_touch)) {
        const Hits other = find_touching(scene, points, sets, may_touch, sequence);
        crossing.is_contact = has(other.identity.set, ShapeSet::opaque);
        const Mask is_joint = has(other.identity.traits, Trait::is_closed) & points.has_trait(Trait::is_closed);
        if (any(is_joint)) {
            const Mask is_back = points_at(scene, points.position, -points.face, other, is_joint).is_back;
            pass(other.identity, is_back, is_joint);
            for (const int lane : LanesOf(is_joint & ~is_back))
                set_lane(crossing.tint, lane,
                         scene.plain_surfaces()[get_lane<std::uint32_t>(other.identity.shape, lane)].color);
            points.rounding *= select(is_joint, Float(1.5F), Float(1));
        }
    }
    crossing.starts_in_solid = crossing.is_solid & points.is_back;
    crossing.is_solid &= ~crossing.is_contact;
    if (!any(crossing.is_solid)) return crossing;

    crossing.is_closed = crossing.is_solid & points.has_trait(Trait::is_closed);
    const Mask is_open = crossing.is_solid & ~crossing.is_closed;
    pass(points.identity, points.is_back, crossing.is_closed);
    assign(crossing.beyond.open, crossing.is_solid, flag(is_open & ~points.is_back, points.identity.medium));
    const Int near = select(is_open & points.is_back, points.identity.medium, before.closed[0]);
    const Int far = select(is_open & ~points.is_back, points.identity.medium, crossing.beyond.closed[0]);
    const float* iors = &scene.media()[0].iors.x;
    crossing.near_ior = gather(iors, flag(crossing.is_solid, near * words_in<MediumOf<Vec3>> + channel));
    crossing.far_ior = gather(iors, flag(crossing.is_solid, far * words_in<MediumOf<Vec3>> + channel));
    crossing.starts_in_solid |= crossing.is_solid & (near > 0);
    return crossing;
}

HWY_INLINE Interface interface_of(const Crossing& crossing, const Points& points, const Surfaces& s) {
    // A solid that is mostly opaque keeps its layers when it is met from within another.
    const Float clear = s.transmission * (1 - s.metallic);
    const Mask is_bare = crossing.starts_in_solid & (clear > only(~points.is_back, 0.5F));
    const Float sheet_eta = select(is_bare, Float(1), s.ior);
    return {select(crossing.is_solid, crossing.far_ior / crossing.near_ior, sheet_eta), crossing.is_solid, is_bare,
            ~points.is_back};
}

// All that is known where rays scatter.
struct Vertices {
    Points points;
    Crossing crossing;
    Bsdf bsdf;

    // The ray that leaves in a sampled direction. Past a coat, it starts on this side and meets only what is coated.
    Rays rays_toward(const Vec3& direction, const Mask& is_through, const Int& sets) const {
        const Mask is_coat = is_through & crossing.is_contact;
        return {points.start_toward(flipped(is_coat, direction)), 0, direction, infinity,
                points.meets(select(is_coat, sets & ShapeSet::opaque, sets))};
    }
};

// Rays from what lies under a coat must start beyond that too.
constexpr float rounding_under_coat = 4;

inline Bsdf make_bsdf(const LitShapes& shapes, const Points& points, const Crossing& crossing, const Surfaces& surfaces,
                      const Vec3& to_eye, const Float& least_roughness, const Mask& active) {
    const Scene& scene = shapes.scene;
    Bsdf::Settings settings{
        active,  points.identity.traits,       interface_of(crossing, points, surfaces), least_roughness,
        all3(1), shapes.lighting.has_ambient()};
    if (const Mask is_water = active & is_model(points.identity.traits, Model::water); any(is_water)) {
        const Vec3 bent = refract(to_eye, surfaces.normal, surfaces.ior);
        const Hits bed = first_surface(scene, {points.start_toward(bent), 0, bent, infinity, ShapeSet::casters},
                                       is_water, Sequence(0, 0));
        Vec3 absorption = all3(0);
        for (const int lane : LanesOf(is_water))
            set_lane(absorption, lane,
                     scene.shape(get_lane<std::uint32_t>(points.identity.shape, lane)).material.absorption);
        settings.water_transmittance = only(bed.found(), exp(absorption * -bed.distance));
    }
    return {surfaces, to_eye, settings};
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
