// Vectors with a value for each lane, and the maps from random numbers to directions.
#if defined(TINTYPE_WIDE_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_VECTORS
#undef TINTYPE_WIDE_VECTORS
#else
#define TINTYPE_WIDE_VECTORS
#endif

#include "trace/wide/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

struct Vec2 {
    Float x, y;
};

struct Vec3 {
    Float x, y, z;
};

struct Vec4 {
    Vec3 xyz;
    Float w;
};

// clang-format off
HWY_INLINE Vec3 all3(Float x) { return {x, x, x}; }
HWY_INLINE Vec3 wide(glm::vec3 v) { return {v.x, v.y, v.z}; }
HWY_INLINE Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE Vec3 operator/(Vec3 a, Vec3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
HWY_INLINE Vec3 operator+(Float a, Vec3 b) { return all3(a) + b; }
HWY_INLINE Vec3 operator-(Float a, Vec3 b) { return all3(a) - b; }
HWY_INLINE Vec3 operator*(Vec3 a, Float b) { return a * all3(b); }
HWY_INLINE Vec3 operator/(Vec3 a, Float b) { return a * (1 / b); }
HWY_INLINE Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
HWY_INLINE void operator+=(Vec3& a, Vec3 b) { a = a + b; }
HWY_INLINE void operator*=(Vec3& a, Vec3 b) { a = a * b; }
HWY_INLINE void operator*=(Vec3& a, Float b) { a = a * b; }
HWY_INLINE Vec3 select(Mask m, Vec3 a, Vec3 b) { return {select(m, a.x, b.x), select(m, a.y, b.y), select(m, a.z, b.z)}; }
HWY_INLINE Vec3 only(Mask mask, Vec3 v) { return {only(mask, v.x), only(mask, v.y), only(mask, v.z)}; }
HWY_INLINE Vec3 min(Vec3 a, Vec3 b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
HWY_INLINE Vec3 max(Vec3 a, Vec3 b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
HWY_INLINE Vec3 clamp(Vec3 v, Float low, Float high) { return min(max(v, all3(low)), all3(high)); }
HWY_INLINE Vec3 abs(Vec3 v) { return {abs(v.x), abs(v.y), abs(v.z)}; }
HWY_INLINE Vec3 sqrt(Vec3 v) { return {sqrt(v.x), sqrt(v.y), sqrt(v.z)}; }
inline Vec3 exp(const Vec3& v) { return {exp(v.x), exp(v.y), exp(v.z)}; }
HWY_INLINE Vec3 mix(Vec3 a, Vec3 b, Float share) { return a + (b - a) * share; }
HWY_INLINE Float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
HWY_INLINE Float squared_length(Vec3 v) { return dot(v, v); }
HWY_INLINE Float length(Vec3 v) { return sqrt(dot(v, v)); }
HWY_INLINE Vec3 normalize(Vec3 v) { return v / sqrt(max(dot(v, v), 1e-36F)); }  // A zero vector stays zero.
HWY_INLINE Float max_component(Vec3 v) { return max(v.x, max(v.y, v.z)); }
HWY_INLINE Float mean_component(Vec3 v) { return (v.x + v.y + v.z) * (1.0F / 3); }
HWY_INLINE Mask is_positive(Vec3 v) { return max_component(v) > 0; }  // In some component.
HWY_INLINE Vec3 reflect(Vec3 v, Vec3 normal) { return v - normal * (2 * dot(v, normal)); }
HWY_INLINE Vec3 flipped(Mask mask, Vec3 v) { return select(mask, -v, v); }

HWY_INLINE Vec4 operator+(Vec4 a, Vec4 b) { return {a.xyz + b.xyz, a.w + b.w}; }
HWY_INLINE Vec4 operator-(Vec4 a, Vec4 b) { return {a.xyz - b.xyz, a.w - b.w}; }
HWY_INLINE Vec4 operator*(Vec4 a, Vec4 b) { return {a.xyz * b.xyz, a.w * b.w}; }
HWY_INLINE Vec4 operator*(Vec4 a, Float b) { return {a.xyz * b, a.w * b}; }
HWY_INLINE void operator+=(Vec4& a, Vec4 b) { a = a + b; }
HWY_INLINE Float squared_length(Vec4 v) { return squared_length(v.xyz) + square(v.w); }
// clang-format on

// Sums of its squares stay finite too.
HWY_INLINE Mask is_finite(Vec3 v) {
    return abs(v.x) + abs(v.y) + abs(v.z) < 1e15F;
}

// The direction in which light from `to_eye` goes on. `eta` is the far side's index of refraction over the near side's.
HWY_INLINE Vec3 refract(Vec3 to_eye, Vec3 normal, Float eta) {
    const Float cosine = dot(to_eye, normal), ratio = 1 / eta;
    return normal * (ratio * cosine - safe_sqrt(1 - square(ratio) * (1 - square(cosine)))) - to_eye * ratio;
}

// An orthonormal basis.
struct Frame {
    Vec3 x, y, z;

    // Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
    HWY_INLINE static Frame around(Vec3 n) {
        const Float sign = copysign(1, n.z), a = -1 / (sign + n.z), b = n.x * n.y * a;
        return {{1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n};
    }

    HWY_INLINE Vec3 to_world(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
    HWY_INLINE Vec3 to_local(Vec3 v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

// A unit vector with the given sine and cosine to +Z, `turns` of a full circle around it.
HWY_INLINE Vec3 around_z(Float sine, Float cosine, Float turns) {
    const Float half_sine = sin(pi * (turns - 0.5F)), half_cosine = safe_sqrt(1 - square(half_sine));
    return {sine * (2 * square(half_sine) - 1), sine * (-2 * half_sine * half_cosine), cosine};
}

// Maps the unit square to directions with the density cos / pi.
HWY_INLINE Vec3 cosine_direction(Vec3 normal, Vec2 u) {
    return Frame::around(normal).to_world(around_z(sqrt(u.x), sqrt(1 - u.x), u.y));
}

// Maps the unit square evenly to the weights of a triangle's second and third corner: Heitz, "A Low-Distortion Map
// Between Triangle and Square", 2019.
HWY_INLINE Vec2 point_in_triangle(Vec2 u) {
    const Float half = min(u.x, u.y) * 0.5F;
    return {u.x - half, u.y - half};
}

// Makes a choice with a uniform number, and leaves that uniform in [0, 1), so that it can be used again.
HWY_INLINE Mask happens(Float chance, Float& u) {
    const Mask is_so = u < chance;
    u = min(select(is_so, u, u - chance) / select(is_so, chance, 1 - chance), below_one);
    return is_so;
}

// The weight of a sample that was drawn with the density `own`, when another technique has the density `other` there:
// the power heuristic of Veach and Guibas, "Optimally Combining Sampling Techniques", 1995.
HWY_INLINE Float mis_weight(Float own, Float other) {
    return 1 / (1 + square(other / own));
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
