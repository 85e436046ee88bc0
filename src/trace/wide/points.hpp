#if defined(TINTYPE_WIDE_POINTS) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_POINTS
#undef TINTYPE_WIDE_POINTS
#else
#define TINTYPE_WIDE_POINTS
#endif

#include "trace/wide/bsdf.hpp"
#include "trace/wide/rays.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

// Where rays have met surfaces.
struct Points {
    Identities identity;
    Vec3 position;
    Vec3 face;       // The triangle's normal, on the side from which the ray came.
    Vec3 normal;     // The interpolated one, on the same side.
    Vec3 bulge;      // From the flat triangle to the smooth surface that its normals describe.
    Float rounding;  // How far from the triangle's plane a point must be to lie surely on one side, in metres.
    Mask is_back;
    Mask has_reversed_normals;  // They point away from the triangle's front.

    HWY_INLINE Mask has_trait(std::uint32_t traits) const { return has(identity.traits, traits); }

    // Those of `sets` that rays from here can meet.
    HWY_INLINE Int meets(Int sets) const { return sets & ~(identity.set & ShapeSet::inside_out_casters); }

    HWY_INLINE Vec3 start_toward(Vec3 direction) const {
        return position + face * select(dot(direction, face) < 0, -2 * rounding, rounding);
    }
};

// `active` must not be empty.
HWY_NOINLINE inline Points points_at(const Scene& scene, const Vec3& origin, const Vec3& direction, const Hits& hits,
                                     const Mask& active) {
    const Hit leader = hits.at(*LanesOf(active));
    auto triangle = broadcast<TriangleOf<Vec3>>(scene.triangle(leader));
    for (const int lane :
         LanesOf(active & ~(equal(hits.instance, leader.instance) & equal(hits.triangle, leader.triangle))))
        set_lane(triangle, lane, scene.triangle(hits.at(lane)));
    const auto placement = look_up<PlacementOf<Float, Frame, Vec3>>(scene.placements(), hits.instance, active);
    for (int k = 0; k < 3; ++k) {
        triangle.corners[k] = placement.axes.to_world(triangle.corners[k]) + placement.origin;
        triangle.normals[k] = only(~has(hits.identity.traits, Trait::is_flat_shaded),
                                   placement.normal_matrix.to_world(triangle.normals[k]));
    }
    const auto& [a, b, c] = triangle.corners;

    // The edges are scaled, because the square of a tiny or a huge triangle's area is beyond a float.
    const Float scale = 1 / max(max_component(max(abs(b - a), abs(c - a))), 1e-30F);
    const Vec3 across = cross((b - a) * scale, (c - a) * scale);
    const Vec3 front = select(squared_length(across) > 1e-30F, normalize(across) * placement.winding, -direction);
    const Mask is_back = dot(front, direction) > 0;
    const Vec3 face = flipped(is_back, front);

    // Only rounding along the normal counts, so a wide level floor keeps its contact shadows. The point stays on the
    // ray, a little short of the hit, so that it cannot end up behind the next wall of a corner.
    const Vec3 extent = max(max(abs(a), abs(b)), abs(c)) + abs(origin) + abs(placement.origin);
    const Float rounding = 1e-6F * (dot(abs(face), extent) + hits.distance + max_component(abs(origin)));
    Points points{hits.identity, origin + direction * max(hits.distance - rounding, 0),
                  face,          face,
                  all3(0),       2 * rounding,
                  is_back,       every_lane(false)};

    const std::array<Float, 3> weights{1 - hits.weights.x - hits.weights.y, hits.weights.x, hits.weights.y};
    const auto& normals = triangle.normals;
    const Vec3 smooth = normals[0] * weights[0] + normals[1] * weights[1] + normals[2] * weights[2];
    const Mask is_smooth = squared_length(smooth) > 1e-30F;
    points.normal = select(is_smooth, normalize(flipped(dot(smooth, face) < 0, smooth)), face);
    points.has_reversed_normals = dot(smooth, front) < 0;

    // Hanika, "Hacking the Shadow Terminator", 2021.
    const Mask is_curved = active & is_positive(abs(normals[1] - normals[0]) + abs(normals[2] - normals[0]));
    for (int k = 0; k < 3 && any(is_curved); ++k) {
        const Vec3 normal = normalize(flipped(dot(normals[k], face) < 0, normals[k]));
        points.bulge +=
            only(is_curved, normal * (weights[k] * max(dot(triangle.corners[k] - points.position, normal), 0)));
    }
    return points;
}

// How much of a Surface is read.
HWY_INLINE int surface_words(Mask has_layers) {
    return any(has_layers) ? words_in<Surfaces> : int(offsetof(Surface, clearcoat) / sizeof(float));
}

// Outside `has_detail`, normal and bump maps are left out. `active` must not be empty.
HWY_NOINLINE inline Surfaces surfaces_at(const Scene& scene, const Hits& hits, const Points& points, const Mask& active,
                                         const Mask& has_detail) {
    const auto first = get_lane<std::uint32_t>(hits.identity.shape, *LanesOf(active));
    auto surfaces = broadcast<Surfaces>(scene.plain_surfaces()[first]);
    const int words = surface_words(active & points.has_trait(Trait::has_layers));
    const Mask varies = active & points.has_trait(Trait::varies);
    for (const int lane : LanesOf(active & ~varies & ~equal(hits.identity.shape, first)))
        set_lane(surfaces, lane, scene.plain_surfaces()[get_lane<std::uint32_t>(hits.identity.shape, lane)], words);
    surfaces.normal = surfaces.clearcoat_normal = points.normal;
    const Int sides = flag(points.is_back, 1) | flag(has_detail, 2);
    for (const int lane : LanesOf(varies)) {
        const auto bits = get_lane<std::uint32_t>(sides, lane);
        const Scene::Side side{get_lane<glm::vec3>(points.face, lane), get_lane<glm::vec3>(points.normal, lane),
                               (bits & 1) != 0};
        set_lane(surfaces, lane, scene.surface_at(hits.at(lane), side, (bits & 2) != 0), words);
    }
    surfaces.emissive = only(~points.is_back | points.has_trait(Trait::is_double_sided), surfaces.emissive);
    return surfaces;
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
