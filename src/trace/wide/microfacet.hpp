// The CPU's copy of shaders/lib/brdf.glsl and shaders/materials/layers.glsl, which name the papers. A test compares the
// two. Directions are in the surface's frame, with the normal along +Z.
#if defined(TINTYPE_WIDE_MICROFACET) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_MICROFACET
#undef TINTYPE_WIDE_MICROFACET
#else
#define TINTYPE_WIDE_MICROFACET
#endif

#include "trace/wide/vectors.hpp"
#include "world/environment/brdf_table.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

HWY_INLINE Float schlick_weight(Float cosine) {
    const Float x = saturate(1 - cosine);
    return square(square(x)) * x;
}

// The share of unpolarised light that a smooth interface reflects. `eta` is the far side's index over the near side's.
HWY_INLINE Float fresnel_reflectance(Float cosine, Float eta) {
    const Float far_cosine = safe_sqrt(1 - (1 - square(cosine)) / square(eta));
    return select(far_cosine > 0,
                  (square((cosine - eta * far_cosine) / (cosine + eta * far_cosine)) +
                   square((eta * cosine - far_cosine) / (eta * cosine + far_cosine))) *
                      0.5F,
                  Float(1));
}

// The anisotropic GGX distribution, with height-correlated Smith masking.
struct Ggx {
    Float alpha_x, alpha_y;

    HWY_INLINE Vec3 stretched(Vec3 v) const { return {v.x * alpha_x, v.y * alpha_y, v.z}; }

    HWY_INLINE Float density(Vec3 halfway) const {
        const Float area = alpha_x * alpha_y;
        const Float scaled = squared_length(Vec3{halfway.x * alpha_y, halfway.y * alpha_x, halfway.z * area});
        return square(area / scaled) * area * (1 / pi);
    }

    // (2 Λ + 1) cos, which stays finite at the horizon.
    HWY_INLINE Float masking(Vec3 direction) const { return length(stretched(direction)); }

    // The share of the microfacets that `view` sees which `light` sees too.
    HWY_INLINE Float unshadowed(Vec3 view, Vec3 light) const {
        const Float view_masking = masking(view);
        return light.z * (view_masking + view.z) / (light.z * view_masking + view.z * masking(light));
    }

    // Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023.
    Vec3 sample_visible_normal(const Vec3& view, const Vec2& u) const {
        const Vec3 round_view = normalize(stretched(view));
        const Float z = (1 - u.x) * (1 + round_view.z) - round_view.z;
        return normalize(stretched(around_z(safe_sqrt(1 - z * z), z, u.y) + round_view));
    }

    // The density of `view` reflected about such a normal.
    HWY_INLINE Float reflection_pdf(Vec3 view, Vec3 halfway) const {
        return density(halfway) / (2 * (masking(view) + view.z));
    }

    // The single-scattering albedo of a perfect reflector, by quadrature.
    Float white_albedo(const Vec3& view) const {
        constexpr int points = 55, step = 34;  // A Fibonacci lattice.
        Float sum = 0;
        for (int i = 0; i < points; ++i) {
            const Vec2 u{(float(i) + 0.5F) / points, (float(i * step % points) + 0.5F) / points};
            const Vec3 light = reflect(-view, sample_visible_normal(view, u));
            sum += only(light.z > 0, unshadowed(view, light));
        }
        return sum * (1.0F / points);
    }
};

// A place in the table of world/environment/brdf_table.hpp.
class AlbedoTable {
public:
    HWY_INLINE AlbedoTable(Float n_dot_v, Float roughness) {
        constexpr auto last = float(brdf_table_size - 1);
        const Float x = only(n_dot_v > 0, sqrt(n_dot_v)) * last, y = only(roughness > 0, roughness) * last;
        const Float column = min(floor(x), last - 1), row = min(floor(y), last - 1);
        index_ = to_int(4 * (row * float(brdf_table_size) + column));
        blend_ = {x - column, y - row};
    }

    Vec2 weights() const { return {channel(0), channel(1)}; }  // Of F0 and F90 in GGX's albedo.
    Float sheen() const { return channel(2); }

private:
    Float channel(int index) const {
        static const ImageF table = brdf_table();
        const float *low = &table.data()->r + index, *high = low + 4 * brdf_table_size;
        return mix(mix(gather(low, index_), gather(low + 4, index_), blend_.x),
                   mix(gather(high, index_), gather(high + 4, index_), blend_.x), blend_.y);
    }

    Int index_;
    Vec2 blend_;
};

HWY_INLINE Vec3 multiple_scattering_gain(Vec3 f0, Float f90, Float white_albedo) {
    return all3(1) / (1 - mix(f0, all3(f90), 1.0F / 21) * (1 - white_albedo));
}

HWY_INLINE Float sheen_lobe(Float n_dot_h, Float n_dot_l, Float n_dot_v, Float alpha) {
    const Float distribution = (1 + 0.5F / alpha) * pow(max(1 - square(n_dot_h), 1e-8F), 0.5F / alpha);
    return distribution / (4 * pi * (n_dot_l + n_dot_v - n_dot_l * n_dot_v));
}

inline Vec3 fringe_color(const Float& nanometres, const Vec3& shift) {
    const Float phase = 2e-3F * pi * nanometres;
    const auto wave = [&](float height, float frequency, float variance, const Float& offset) HWY_ATTR {
        return height * std::sqrt(2 * pi * variance) * cos(frequency * phase + offset) * exp(-variance * square(phase));
    };
    const Vec3 xyz{wave(5.4856F, 1.6810F, 4.3278e-3F, shift.x) + wave(0.9747F, 2.2399F, 4.5282e-3F, shift.x),
                   wave(4.4201F, 1.7953F, 9.3046e-3F, shift.y), wave(5.2481F, 2.2084F, 6.6121e-3F, shift.z)};
    return Frame{{3.2405F, -1.5371F, -0.4985F}, {-0.9693F, 1.8760F, 0.0416F}, {0.0556F, -0.2040F, 1.0572F}}.to_local(
        xyz / 1.0685F);
}

inline Vec3 thin_film_fresnel(const Float& cosine, const Float& ior, const Float& nanometres, const Vec3& base_f0) {
    const Float film_ior = mix(1, ior, smoothstep(0, 0.03F, nanometres));
    const Float inner_cosine = safe_sqrt(1 - (1 - square(cosine)) / square(film_ior));
    const Vec3 root = sqrt(clamp(base_f0, 0, 0.9999F));
    const Vec3 base_ior = (1 + root) / (1 - root), inner_f0 = (film_ior - base_ior) / (film_ior + base_ior);
    const Float top = mix(square((film_ior - 1) / (film_ior + 1)), 1, schlick_weight(cosine));
    const Vec3 bottom = mix(inner_f0 * inner_f0, all3(1), schlick_weight(inner_cosine));
    const Vec3 shift =
        pi + Vec3{only(film_ior >= base_ior.x, pi), only(film_ior >= base_ior.y, pi), only(film_ior >= base_ior.z, pi)};
    const Vec3 round_trip = clamp(bottom * top, 1e-5F, 0.9999F);
    const Vec3 through = bottom * square(1 - top) / (1 - round_trip);
    Vec3 sum = top + through, weight = (top - 1) + through;
    for (const float order : {1.0F, 2.0F}) {
        weight *= sqrt(round_trip);
        sum += weight * fringe_color(order * 2 * film_ior * nanometres * inner_cosine, shift * order) * 2;
    }
    return clamp(sum, 0, 1);
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
