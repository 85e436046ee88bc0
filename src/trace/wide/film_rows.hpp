// What a film stores.
#if defined(TINTYPE_WIDE_FILM_ROWS) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_FILM_ROWS
#undef TINTYPE_WIDE_FILM_ROWS
#else
#define TINTYPE_WIDE_FILM_ROWS
#endif

#include "trace/path_plan.hpp"
#include "trace/wide/path_tracer.hpp"
#include "trace/wide/planes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

// What pixels have beside their paths, summed over the samples.
struct Pixels {
    Vec4 exact;  // The light that has no noise.
    Vec3 diffuse_albedo, specular_albedo;
    Vec4 full_shadow;  // What a shadow catcher adds if all its light is blocked.
    Vec4 caustic;      // That of the first fragment.
    Guides guide;
    Float weight;

    // Welford's method, which needs no difference of large squares.
    void add_to_guide(const Vertices& at, const Float& share, const Mask& active) {
        Guides next = guide;
        const Float blend = share / (weight + share);
        next.position_variance =
            (1 - blend) * (guide.position_variance + blend * squared_length(at.points.position - guide.position));
        next.normal_variance =
            (1 - blend) * (guide.normal_variance + blend * squared_length(at.bsdf.normal - guide.normal));
        next.position = mix(guide.position, at.points.position, blend);
        next.normal = mix(guide.normal, at.bsdf.normal, blend);
        assign(guide, active & is_finite(next.position) & is_finite(next.normal), next);
        weight += only(active, share);
    }
};

// One row of a film. The sums of a kind are made when it first has a path. They come in pairs, for the two halves of
// the paths. Those of a shadow catcher have the light that is blocked, and the whole light as their weight.
struct Row {
    std::vector<Pixels> pixels;
    std::array<std::vector<Sums>, path_kinds> sums;
    std::vector<Seen> seen;  // For the specular ones.

    // Summed over the samples. The background is taken to be white.
    Float brightness(int packet) const {
        const Pixels& own = pixels[packet];
        Float sum = mean_component(own.exact.xyz) + max_component(abs(own.full_shadow.xyz)) + abs(own.full_shadow.w);
        for (int half = 2 * packet; half < 2 * packet + 2; ++half) {
            for (const int kind : {diffuse_paths, specular_paths})
                if (!sums.at(kind).empty())
                    sum += mean_component(sums.at(kind)[half].light.direct + sums.at(kind)[half].light.indirect);
            if (!seen.empty()) sum += seen[half].transparency;
        }
        return sum;
    }
};

// Light without its albedo. Alpha is a share of the background.
HWY_INLINE Vec4 mean_of(const Vec4& light, const Vec3& weight) {
    return {light.xyz / max(weight, all3(1e-30F)), light.w / max(mean_component(weight), 1e-30F)};
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
