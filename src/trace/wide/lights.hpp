// Samples lights, and finds them on rays.
#if defined(TINTYPE_WIDE_LIGHTS) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_LIGHTS
#undef TINTYPE_WIDE_LIGHTS
#else
#define TINTYPE_WIDE_LIGHTS
#endif

#include "trace/light.hpp"
#include "trace/wide/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

using Lights = LightOf<Float, Int, Vec3, Vec4>;

struct LightSample {
    Vec3 direction;  // Toward the light.
    Float distance;
    Vec3 light;  // The radiance over the density.
    Float pdf;   // Per steradian. It is 0 for a light without a size.
    Vec2 point;  // On a flat light, in lengths of its edges.
};

HWY_INLINE Float fade(const Lights& light, Vec3 to_light, Float squared_distance) {
    return saturate(1 - square(squared_distance * light.inverse_square_range)) *
           square(saturate(dot(light.cone.xyz, to_light) + light.cone.w));
}

// 1 - cos of a cone's half angle, without the cancellation.
HWY_INLINE Float cap_height(Float squared_sine) {
    return squared_sine / (1 + safe_sqrt(1 - squared_sine));
}

// Arvo, "Stratified Sampling of Spherical Triangles", 1995, in the stable form of Peters, "BRDF Importance Sampling for
// Polygonal Lights", 2021.
struct SphericalTriangle {
    Vec3 a, b, c, terms;
    Float solid_angle;

    HWY_INLINE static SphericalTriangle between(Vec3 a, Vec3 b, Vec3 c) {
        const Vec3 terms{abs(dot(a, cross(b, c))), dot(a + b, c), 1 + dot(a, b)};
        return {a, b, c, terms, 2 * atan2(terms.x, terms.y + terms.z)};
    }

    Vec3 sample(const Vec2& u) const {
        const Float sine = sin(u.x * solid_angle * 0.5F), cosine = cos(u.x * solid_angle * 0.5F);
        const Vec3 mirror = normalize(a * (terms.x * cosine - terms.y * sine) + c * (terms.z * sine));
        const Vec3 corner = -reflect(a, mirror);
        const Float far_cosine = dot(b, corner), along = mix(1, far_cosine, u.y);
        const Float aside = safe_sqrt((1 - square(along)) / max(1 - square(far_cosine), 1e-12F));
        return normalize(b * (along - aside * far_cosine) + corner * aside);
    }
};

// A flat light as a point sees it. From nearby its directions are sampled evenly, and from afar its area, which is
// cheaper and then as good.
class FlatView {
public:
    FlatView(LightKind kind, const Lights& light, const Vec3& from) : kind_(kind), light_(light), from_(from) {
        const Vec3 a = light.position - from, b = a + light.edge1, c = a + light.edge2;
        is_near_ = squared_length(b + c) <= 8 * (squared_length(light.edge1) + squared_length(light.edge2));
        if (!any(is_near_)) return;
        halves_[0] = SphericalTriangle::between(normalize(a), normalize(b), normalize(c));
        solid_angle_ = halves_[0].solid_angle;
        if (kind == LightKind::rectangle) {
            halves_[1] = SphericalTriangle::between(halves_[0].c, halves_[0].b, normalize(b + light.edge2));
            solid_angle_ += halves_[1].solid_angle;
        }
        is_near_ &= solid_angle_ > 0.01F;
    }

    HWY_INLINE Float pdf(Vec3 direction, Float distance) const {
        const Float area =
            abs(dot(cross(light_.edge1, light_.edge2), direction)) * (kind_ == LightKind::triangle ? 0.5F : 1);
        return select(is_near_, Float(1), square(distance)) / select(is_near_, solid_angle_, max(area, 1e-36F));
    }

    LightSample sample(const Vec2& u) const {
        const Vec2 point = kind_ == LightKind::triangle ? point_in_triangle(u) : u;
        const Vec3 offset = light_.position - from_ + light_.edge1 * point.x + light_.edge2 * point.y;
        const Float distance = length(offset);
        LightSample found{offset / distance, distance, light_.strength, 0, point};
        if (any(is_near_)) {
            Vec2 rest = u;
            SphericalTriangle half = halves_[0];
            if (kind_ == LightKind::rectangle)
                assign(half, ~happens(half.solid_angle / solid_angle_, rest.x), halves_[1]);
            assign(found, is_near_, meet_plane(light_, from_, half.sample(rest)));
        }
        found.pdf = pdf(found.direction, found.distance);
        const Mask shines = faces(light_, found.direction) & (found.distance > 0) & (found.distance < infinity);
        found.light = only(shines, light_.strength / found.pdf);
        return found;
    }

    HWY_INLINE static Mask faces(const Lights& light, Vec3 to_light) {
        return light.front * dot(cross(light.edge1, light.edge2), to_light) <= 0;
    }

    // Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection", 1997.
    HWY_INLINE static LightSample meet_plane(const Lights& light, Vec3 from, Vec3 direction) {
        const Vec3 offset = from - light.position, p = cross(direction, light.edge2), q = cross(offset, light.edge1);
        const Vec3 solution = Vec3{dot(offset, p), dot(direction, q), dot(light.edge2, q)} / dot(light.edge1, p);
        return {direction, solution.z, light.strength, 0, {solution.x, solution.y}};
    }

private:
    LightKind kind_;
    const Lights& light_;
    Vec3 from_;
    Mask is_near_;
    Float solid_angle_ = 1;
    std::array<SphericalTriangle, 2> halves_;
};

HWY_NOINLINE inline LightSample sample_light(LightKind kind, const Lights& light, const Vec3& from, const Vec2& u) {
    if (kind != LightKind::sphere) return FlatView(kind, light, from).sample(u);
    const Vec3 offset = light.position - from;
    const Float squared = max(squared_length(offset), 1e-30F), distance = sqrt(squared);
    const Vec3 toward = offset / distance;
    LightSample sample{toward, distance, light.strength * (pi * fade(light, toward, squared) / squared), 0, u};
    // Within its own sphere, it lights as a point does.
    const Float squared_sine = square(light.radius / distance);
    const Mask has_size = (squared_sine >= 1e-14F) & (squared_sine < 1);
    if (!any(has_size)) return sample;

    const Float height = cap_height(squared_sine), drop = u.x * height, off_axis = drop * (2 - drop);
    assign(sample, has_size,
           {Frame::around(toward).to_world(around_z(sqrt(off_axis), 1 - drop, u.y)),
            distance * (1 - drop - safe_sqrt(squared_sine - off_axis)), sample.light * (2 * height / squared_sine),
            1 / (2 * pi * height), u});
    return sample;
}

// How far a shadow ray goes, so that rounding cannot take it into a surface that the light lies on.
HWY_INLINE Float reach_of(LightKind kind, const Lights& light, const LightSample& sample) {
    if (kind == LightKind::sphere) return sample.distance * (1 - 1e-4F);
    const Vec3 normal = normalize(cross(light.edge1, light.edge2));
    const Float rounding =
        2e-6F * (max_component(abs(light.position) + abs(light.edge1) + abs(light.edge2)) + sample.distance);
    return max(sample.distance - rounding / max(abs(dot(normal, sample.direction)), 1e-6F), sample.distance * 0.5F);
}

// What a ray finds at a sphere or a rectangle within `far`. `light` is then the radiance, or 0 if it misses. Only a
// sphere has a `pdf`.
inline LightSample meet_light(LightKind kind, const Lights& light, const Vec3& from, const Vec3& direction,
                              const Float& far) {
    if (kind == LightKind::rectangle) {
        LightSample met = FlatView::meet_plane(light, from, direction);
        const Mask is_inside = (min(met.point.x, met.point.y) >= 0) & (max(met.point.x, met.point.y) <= 1);
        met.light =
            only(is_inside & (met.distance > 0) & (met.distance < far) & FlatView::faces(light, direction), met.light);
        return met;
    }
    const Vec3 offset = light.position - from;
    const Float squared = squared_length(offset), distance = sqrt(squared),
                squared_sine = square(light.radius) / squared;
    const Vec3 toward = offset / distance;
    const Float cosine = dot(toward, direction), inside = squared_sine - squared_length(cross(toward, direction));
    const Float reached = distance * (cosine - safe_sqrt(inside));
    const Mask is_hit = (squared_sine >= 1e-14F) & (squared_sine < 1) & (cosine > 0) & (inside >= 0) & (reached < far);
    return {direction,
            reached,
            only(is_hit, light.strength * (fade(light, toward, squared) / square(light.radius))),
            1 / (2 * pi * cap_height(squared_sine)),
            {0, 0}};
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
