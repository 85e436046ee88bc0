// Reads and samples an Environment. The image is laid out as in world/environment/equirect.hpp.
#if defined(TINTYPE_WIDE_SKY) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_SKY
#undef TINTYPE_WIDE_SKY
#else
#define TINTYPE_WIDE_SKY
#endif

#include "trace/environment.hpp"
#include "trace/wide/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

struct Choice {
    Int index;
    Float probability;
};

// Chooses one of `count` entries of the distribution that begins at `first`. `u` is left uniform.
HWY_INLINE Choice choose_from(const std::vector<float>& starts, Int first, std::uint32_t count, Float& u) {
    Int index = first;
    for (; count > 1; count -= count / 2)
        index = index + flag(gather(starts.data(), index + count / 2) <= u, count / 2);
    const Float start = gather(starts.data(), index), probability = gather(starts.data() + 1, index) - start;
    u = only(probability > 0, min((u - start) / probability, below_one));
    return {index - first, probability};
}

struct SkySample {
    Vec3 direction;
    Vec3 radiance;
    Float pdf;  // Per steradian.
};

// `at` is in the unit square.
inline Vec3 sky_radiance(const Environment& sky, const Vec2& at) {
    const EnvironmentMap& map = *sky.map;
    const Float x = at.x * float(map.size.x) + 0.5F, y = at.y * float(map.size.y) + 0.5F;
    const Float right = x - floor(x), down = y - floor(y);
    const Int first = to_int(y) * map.texels.width() + to_int(x);
    Vec3 sum = all3(0);
    for (int corner = 0; corner < 4; ++corner) {
        const Int bits = gather(map.texels.row(corner / 2) + corner % 2, first);
        const Float weight = (corner % 2 == 1 ? right : 1 - right) * (corner >= 2 ? down : 1 - down);
        sum += Vec3{to_float(bits & 511), to_float(bits >> 9 & 511), to_float(bits >> 18 & 511)} *
               (from_bits(((bits >> 27) + 103) << 23) * weight);
    }
    return sum * wide(sky.scale);
}

HWY_INLINE Float cell_density(const EnvironmentMap& map, Float polar_sine) {
    return float(map.cells.x * map.cells.y) / (2 * pi * pi * max(polar_sine, 1e-6F));
}

HWY_NOINLINE inline SkySample sample_sky(const Environment& sky, Vec2 u) {
    const EnvironmentMap& map = *sky.map;
    const Choice row = choose_from(map.rows, 0, map.cells.y, u.y);
    const Choice column = choose_from(map.columns, row.index * (map.cells.x + 1), map.cells.x, u.x);
    const Vec2 at{(to_float(column.index) + u.x) / float(map.cells.x),
                  (to_float(row.index) + u.y) / float(map.cells.y)};
    const Float sine = sin(pi * at.y);
    const Vec3 around = around_z(sine, cos(pi * at.y), at.x);
    return {broadcast<Frame>(sky.to_world).to_world({-around.x, around.z, -around.y}), sky_radiance(sky, at),
            row.probability * column.probability * cell_density(map, sine)};
}

HWY_NOINLINE inline SkySample sky_toward(const Environment& sky, const Vec3& direction) {
    if (!sky.map) return {direction, wide(sky.scale), 0};
    const EnvironmentMap& map = *sky.map;
    const Vec3 local = only(is_finite(direction), broadcast<Frame>(sky.to_world).to_local(direction));
    const Float sine = sqrt(square(local.x) + square(local.z));
    const Vec2 at{clamp(0.5F + atan2(local.z, local.x) * (0.5F / pi), 0, below_one),
                  clamp(atan2(sine, local.y) * (1 / pi), 0, below_one)};
    const Int row = to_int(at.y * float(map.cells.y)),
              cell = row * (map.cells.x + 1) + to_int(at.x * float(map.cells.x));
    const Float probability = (gather(map.rows.data() + 1, row) - gather(map.rows.data(), row)) *
                              (gather(map.columns.data() + 1, cell) - gather(map.columns.data(), cell));
    return {direction, sky_radiance(sky, at), map.has_bright_parts ? probability * cell_density(map, sine) : 0};
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
