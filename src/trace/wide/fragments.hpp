// Turns what OpenGL has drawn into the first vertices of paths.
#if defined(TINTYPE_WIDE_FRAGMENTS) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_FRAGMENTS
#undef TINTYPE_WIDE_FRAGMENTS
#else
#define TINTYPE_WIDE_FRAGMENTS
#endif

#include "trace/film.hpp"
#include "trace/wide/paths.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

using Fragments = FragmentOf<Float, Int, Vec2, Vec3, Vec4>;

// One layer of the fragments of neighbouring pixels.
class FirstVertices {
public:
    // Lanes outside `active`, which must not be empty, are not read.
    HWY_NOINLINE FirstVertices(const LitShapes& shapes, Fragments& drawn, const Mask& active, bool is_lightmap)
        : fragments(drawn), shapes_(shapes), scene_(shapes.scene), active_(active), is_lightmap_(is_lightmap),
          vertices(make(find_points(), drawn.surface, drawn.to_eye, 1)) {}

    Mask disperses() const { return active_ & vertices.points.has_trait(Trait::disperses); }

    // The vertices for one path. It may have a colour of its own. Those of `moves` take another point within `radius`
    // pixels, since a sharp reflection can show far more detail than the surface has.
    HWY_NOINLINE Vertices for_path(const Sequence& sequence, const Int& channel, Mask moves, float radius) const {
        Points points = points_;
        Vec3 to_eye = fragments.to_eye;
        moves &= hits_.found();
        if (!any(moves)) return make(points, fragments.surface, to_eye, channel);
        const Vec2 u = sequence.pair(for_position);
        const Vec3 offset = Frame::around(to_eye).to_world(around_z(sqrt(u.x) * radius, 0, u.y));
        const Vec3 direction = normalize(offset * fragments.pixel_size.y - to_eye);
        const Float reach = 8 * fragments.pixel_size.x + fragments.slack;
        const Vec3 origin = points.position + offset * fragments.pixel_size.x - direction * reach;
        const Hits hits = intersect(scene_, {origin, 0, direction, 2 * reach, hits_.identity.set}, moves);
        moves &= hits.found() & equal(hits.instance, hits_.instance);
        if (!any(moves)) return make(points, fragments.surface, to_eye, channel);

        const Points moved = points_at(scene_, origin, direction, hits, moves);
        moves &= ~(moved.is_back ^ points.is_back);
        // What maps and hooks did to the normal is kept.
        Surfaces surfaces = fragments.surface;
        for (Vec3* normal : {&surfaces.normal, &surfaces.clearcoat_normal})
            assign(*normal, moves, normalize(*normal + moved.normal - points.normal));
        assign(points, moves, moved);
        return make(points, surfaces, select(moves, -direction, to_eye), channel);
    }

    Fragments& fragments;

private:
    Vertices make(Points points, const Surfaces& surfaces, const Vec3& to_eye, const Int& channel) const {
        const Crossing crossing =
            cross_surface(scene_, points, Media{}, channel, ShapeSet::visible, active_, Sequence(0, 0));
        return {points, crossing,
                make_bsdf(shapes_, points, crossing, surfaces, is_lightmap_ ? surfaces.normal : to_eye, 0, active_)};
    }

    // The exact points. Where there is none, as on a line or at a silhouette, one is made from the fragment.
    Points find_points() {
        const Fragments& f = fragments;
        const auto own = look_up<Identities>(scene_.shape_identities(), f.shape, active_);
        const Vec3 face = flipped(dot(f.surface.normal, f.to_eye) < 0, f.surface.normal);
        const Mask none = every_lane(false);
        points_ = {own,     f.position + f.to_eye * (f.slack / 16), face, face,
                   all3(0), 1e-5F * max_component(abs(f.position)), none, none};
        constexpr std::uint32_t solids = ShapeSet::solid_casters | ShapeSet::solid_others;
        Rays rays{f.position + f.to_eye * f.slack, 0, -f.to_eye, 2 * f.slack,
                  own.set | flag(has(own.set, solids), solids) | ShapeSet::opaque};
        Mask seeks = active_;
        for (int layer = 0; layer < 4 && any(seeks); ++layer) {
            const Hits hits = intersect(scene_, rays, seeks);
            seeks &= hits.found();
            if (!any(seeks)) break;
            // In a corner, OpenGL and the ray may disagree on which wall comes first. The ray's is in the open.
            Points met = points_at(scene_, rays.origin, rays.direction, hits, seeks);
            const Mask is_own = equal(hits.identity.shape, f.shape);
            const Mask is_taken = seeks & (~met.is_back | met.has_trait(Trait::is_double_sided)) &
                                  (is_own | has(hits.identity.set, ShapeSet::opaque));
            assign(met.identity, ~is_own, own);
            met.is_back &= is_own;
            assign(points_, is_taken, met);
            assign(hits_, is_taken & is_own, hits);
            seeks &= ~is_taken;
            rays.near = just_past(hits.distance);
        }
        complete_surfaces();
        return points_;
    }

    void complete_surfaces() {
        Surfaces& s = fragments.surface;
        const Mask is_reversed = points_.has_reversed_normals & (dot(s.normal, points_.normal) < 0);
        s.normal = flipped(is_reversed, s.normal);
        s.clearcoat_normal = flipped(is_reversed, s.clearcoat_normal);
        if (is_lightmap_) {
            points_.identity.traits = (points_.identity.traits & Trait::receives_shadows) | trait_of(Model::pbr);
            return;
        }
        // The denoiser divides the light by the albedo, so no colour may be quite black.
        const Mask is_catcher = is_model(points_.identity.traits, Model::shadow_catcher);
        drawn_color = s.color;
        s.color = select(is_catcher, all3(1), max(s.color, all3(1e-6F)));
        // A fragment has no room for this.
        if (const Mask is_translucent = hits_.found() & points_.has_trait(Trait::transmits_diffusely);
            any(is_translucent))
            assign(s.diffuse_transmission, is_translucent,
                   surfaces_at(scene_, hits_, points_, is_translucent, every_lane(false)).diffuse_transmission);
    }

    const LitShapes& shapes_;
    const Scene& scene_;
    Mask active_;
    bool is_lightmap_;
    Hits hits_{};  // On the fragment's own shape.
    Points points_{};

public:
    Vec3 drawn_color{};
    const Vertices vertices;
};

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
