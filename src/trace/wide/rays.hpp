// Finds what rays meet.
#if defined(TINTYPE_WIDE_RAYS) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_RAYS
#undef TINTYPE_WIDE_RAYS
#else
#define TINTYPE_WIDE_RAYS
#endif

#include "trace/embree_api.hpp"
#include "trace/scene.hpp"
#include "trace/wide/sequence.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

using Identities = IdentityOf<Int>;

struct Rays {
    Vec3 origin;
    Float near;
    Vec3 direction;  // A unit vector.
    Float far;
    Int sets;  // The bits of ShapeSet that it can meet.
};

struct Hits {
    Float distance;
    Vec2 weights;  // Of the triangle's second and third corner.
    Int instance, triangle;
    Identities identity;  // All 0 where nothing was met.
    Vec3 normal;          // The triangle's, of any length, on either side.

    HWY_INLINE Mask found() const { return has(identity.set, ~0U); }
    HWY_INLINE Hit at(int lane) const {
        return {get_lane<glm::vec2>(weights, lane), get_lane<std::uint32_t>(instance, lane),
                get_lane<std::uint32_t>(triangle, lane)};
    }
};

constexpr int most_layers = 1000;  // That one ray passes.

// A packet in Embree's layout.
struct Query {
    alignas(32) std::array<int, 8> valid{};
    RTCRayHit8 packet;
    Mask is_valid;

    HWY_INLINE Query(const Rays& rays, Mask active) {
        // Debian's Embree aborts on a ray that has huge or NaN components. Overflow in a scene of absurd size can make
        // one.
        is_valid =
            active & is_finite(rays.origin) & is_finite(rays.direction) & (rays.near >= 0) & (rays.near <= rays.far);
        RTCRay8& ray = packet.ray;
        if constexpr (lanes < 8) ray = {};
        store(from_bits(flag(is_valid, ~0U)), reinterpret_cast<float*>(valid.data()));
        store(only(is_valid, rays.origin.x), ray.org_x);
        store(only(is_valid, rays.origin.y), ray.org_y);
        store(only(is_valid, rays.origin.z), ray.org_z);
        store(only(is_valid, rays.near), ray.tnear);
        store(only(is_valid, rays.direction.x), ray.dir_x);
        store(only(is_valid, rays.direction.y), ray.dir_y);
        store(only(is_valid, rays.direction.z), ray.dir_z);
        store(0, ray.time);
        store(only(is_valid, rays.far), ray.tfar);
        store(from_bits(rays.sets), reinterpret_cast<float*>(ray.mask));
        store(0, reinterpret_cast<float*>(ray.flags));
    }
};

HWY_NOINLINE inline Mask is_occluded(const Scene& scene, const Rays& rays, const Mask& active) {
    Query query(rays, active);
    if (any(query.is_valid)) scene.bvh().occlude(query.valid.data(), query.packet.ray);
    return query.is_valid & (load(query.packet.ray.tfar) < 0);
}

HWY_NOINLINE inline Hits intersect(const Scene& scene, const Rays& rays, const Mask& active) {
    Query query(rays, active);
    RTCHit8& hit = query.packet.hit;
    hit = {};
    std::ranges::fill(hit.geomID, RTC_INVALID_GEOMETRY_ID);
    std::ranges::fill(hit.instID[0], RTC_INVALID_GEOMETRY_ID);
    if (any(query.is_valid)) scene.bvh().intersect(query.valid.data(), query.packet);
    const Int geometry = hn::LoadU(BitsTag(), hit.geomID), instance = hn::LoadU(BitsTag(), hit.instID[0]);
    const Mask found = ~equal(geometry, RTC_INVALID_GEOMETRY_ID);
    const Mask is_instanced = found & ~equal(instance, RTC_INVALID_GEOMETRY_ID);
    Hits hits{select(found, load(query.packet.ray.tfar), rays.far),
              {load(hit.u), load(hit.v)},
              select(is_instanced, instance, geometry),
              hn::LoadU(BitsTag(), hit.primID),
              {0, 0, 0, 0},
              {load(hit.Ng_x), load(hit.Ng_y), load(hit.Ng_z)}};
    if (!any(found)) return hits;
    assign(hits.identity, found, look_up<Identities>(scene.identities(), hits.instance, found));
    for (const int lane : LanesOf(is_instanced))
        set_lane(hits.normal, lane,
                 scene.placements()[hit.instID[0][lane]].normal_matrix * get_lane<glm::vec3>(hits.normal, lane));
    return hits;
}

// Triangles that share an edge both report a ray that meets it.
HWY_INLINE Float just_past(Float distance) {
    return distance * (1 + 1e-6F) + 1e-30F;
}

inline Float opacity_at(const Scene& scene, const Hits& hits, const Mask& active) {
    Float opacity = 1;
    for (const int lane : LanesOf(active & has(hits.identity.traits, Trait::has_holes)))
        set_lane(opacity, lane, scene.opacity_at(hits.at(lane)));
    return opacity;
}

// The first surface that stops each ray. A translucent one does so by chance.
inline Hits first_surface(const Scene& scene, Rays rays, const Mask& active, const Sequence& sequence) {
    Hits hits = intersect(scene, rays, active), behind;
    Mask passes = has(hits.identity.traits, Trait::has_holes);
    for (int layer = 0; layer < most_layers && any(passes); ++layer) {
        passes &= sequence.unstratified(for_opacity + layer) >= opacity_at(scene, hits, passes);
        if (!any(passes)) break;
        // Stepping past a clear surface must not step past an opaque one in the same plane.
        if (layer == 0) {
            behind = intersect(scene, {rays.origin, rays.near, rays.direction, rays.far, rays.sets & ShapeSet::opaque},
                               passes);
            rays.far = behind.distance;
            rays.sets = rays.sets & ShapeSet::clear;
        }
        rays.near = just_past(hits.distance);
        Hits next = intersect(scene, rays, passes);
        assign(next, ~next.found(), behind);
        assign(hits, passes, next);
        passes &= has(hits.identity.traits, Trait::has_holes);
    }
    return hits;
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
