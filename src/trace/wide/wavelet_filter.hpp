// The edge-avoiding wavelet filter of Dammertz et al., "Edge-Avoiding À-Trous Wavelet Transform for Fast Global
// Illumination Filtering", 2010. Detail is told from noise over patches, by the variance-cancelled distance of
// Rousselle et al., "Adaptive Rendering with Non-Local Means Filtering", 2012.
#if defined(TINTYPE_WIDE_WAVELET_FILTER) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_WAVELET_FILTER
#undef TINTYPE_WIDE_WAVELET_FILTER
#else
#define TINTYPE_WIDE_WAVELET_FILTER
#endif

#include "base/parallel.hpp"
#include "trace/wide/planes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

// A tap weighs this much along a row or a column, and its square along a diagonal: the B-spline 1, 2, 1.
constexpr float tap_weight = 0.5F;

// Patches have so many strides on each side of their centre.
constexpr int patch_reach = 2, patch_side = 2 * patch_reach + 1;

// Noise below one level of an 8-bit value, as a share of the brightness, is left alone.
constexpr float invisible_noise = 1.0F / 255;

// These three gave the least error on the scenes of scripts/benchmarks/traced_scenes.py, among powers of two.
constexpr float per_turn = 4;          // A tap counts for nothing once the normals are 29 degrees apart,
constexpr float per_slope = 8;         // or once it lies 21 degrees off the plane.
constexpr float shared_noise = 0.25F;  // Taps share paths, so a step leaves this much more variance than it would.

// Along the rows, the columns and the two diagonals.
constexpr std::array<glm::ivec2, 4> directions{{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};

// How far a pixel lies from the mean of its two taps in one direction, squared, and how much of that their noise
// explains. A slope in the light does not bend, so it does not stop the filter.
struct Bend {
    Float seen, explained;
};
using Bends = std::array<Bend, directions.size()>;

// One step of the filter over the rows of one thread. They lie a stride apart, so a few rows of buffers serve.
class WaveletStep {
public:
    WaveletStep(const Planes& light, const Planes& guides, int spacing)
        : light_(light), guides_(guides), size_(light.size()), spacing_(spacing), stride_(stride_of(spacing)),
          row_bends_({size_.x, 1}, words_in<Bends>), bends_({size_.x, patch_side}, words_in<Bends>),
          taps_({size_.x, patch_side}, words_in<Taps>) {}

    static int stride_of(int spacing) { return std::max(spacing / 2, 1); }

    void run(int first, int rows, Planes& out) {
        for (int i = -patch_reach; i < rows + patch_reach; ++i) {
            measure_row(first + i * stride_, (i + patch_reach) % patch_side);
            const int y = first + (i - patch_reach) * stride_;
            for (int x = 0; x < size_.x && i >= patch_reach; x += lanes)
                write(filtered(x, y, i % patch_side), out, x, y);
        }
    }

private:
    struct Taps {
        std::array<Float, 2 * directions.size()> likeness;  // By the guides.
        Mask are_noisy;
    };

    // Taps beyond the first or the last row read the margin.
    HWY_INLINE glm::ivec2 tap_at(int x, int y, std::size_t tap) const {
        const glm::ivec2 at = glm::ivec2(x, y) + directions[tap / 2] * (tap % 2 == 0 ? spacing_ : -spacing_);
        return at.y >= 0 && at.y < size_.y ? at : glm::ivec2(-lanes, 0);
    }

    HWY_INLINE Mask is_noisy(int x, int y) const {
        const auto centre = read<NoisyLight>(light_, x, y);
        if (!any(abs(centre.albedo) > 0)) return every_lane(false);
        Float variance = centre.variance;
#pragma GCC unroll 8
        for (std::size_t tap = 0; tap < 2 * directions.size(); ++tap) {
            const glm::ivec2 at = tap_at(x, y, tap);
            variance = max(variance, read<NoisyLight>(light_, at.x, at.y).variance);
        }
        const Float invisible = invisible_noise * read<Guides>(guides_, x, y).brightness;
        return (centre.albedo < 0) | (variance * square(centre.albedo) > square(invisible));
    }

    // The variances let a pixel on an edge take light from both its sides.
    HWY_INLINE static Float likeness(const Guides& own, const Guides& other) {
        const Vec3 apart = own.position - other.position;
        const Float slope =
            max(square(dot(other.normal, apart)) - own.position_variance, 0) / (squared_length(apart) + 1e-30F);
        const Float turn = max(squared_length(own.normal - other.normal) - own.normal_variance, 0);
        return square(square(max(1 - per_turn * turn - per_slope * slope, 0)));
    }

    HWY_INLINE void measure(int x, int y, Taps& taps, Bends& bends) const {
        const auto centre = read<NoisyLight>(light_, x, y);
        const auto own = read<Guides>(guides_, x, y);
        const Float per_albedo = 1 / max(abs(centre.albedo), 1e-30F);
        const Int column = lane_numbers() + x;
        const Mask has_columns = (column > spacing_ - 1) & (column < size_.x - spacing_);
        const bool has_rows = y >= spacing_ && y < size_.y - spacing_;
        const Mask is_corner = ~has_columns & every_lane(!has_rows);  // It has no paired taps.
#pragma GCC unroll 4
        for (std::size_t i = 0; i < directions.size(); ++i) {
            // At the image's border a tap has no opposite. A slope in the light then shifts the mean, so it counts
            // half.
            const Mask is_paired =
                (has_columns | every_lane(directions[i].x == 0)) & every_lane(has_rows || directions[i].y == 0);
            const Float pairing = select(is_paired | is_corner, Float(1), Float(1.0F / 3));
            Vec4 bend{};
            Float weights = 0, variance = 0, squares = squared_length(centre.mean);
#pragma GCC unroll 2
            for (std::size_t side = 0; side < 2; ++side) {
                const glm::ivec2 at = tap_at(x, y, 2 * i + side);
                const auto tap = read<NoisyLight>(light_, at.x, at.y);
                // The light on a dull neighbour must not be multiplied by a metal's albedo.
                const Float weight =
                    likeness(own, read<Guides>(guides_, at.x, at.y)) * saturate(tap.albedo * per_albedo) * pairing;
                taps.likeness[2 * i + side] = weight;
                bend += (tap.mean - centre.mean) * weight;
                variance += tap.variance * square(weight);
                squares += squared_length(tap.mean) * weight;
                weights += weight;
            }
            // The variance of a count grows with its mean. Over that, a bright pixel does not decide for its whole
            // patch.
            const Float brightness = sqrt(squares / (1 + weights) + 1e-18F);
            const Float scale =
                only(taps.are_noisy & (centre.albedo > 0), 1 / (brightness * (square(weights) + 1e-3F)));
            bends[i] = {squared_length(bend) * scale, (variance + centre.variance * square(weights)) * scale};
        }
    }

    void measure_row(int y, int slot) {
        for (int x = 0; x < size_.x; x += lanes) {
            Taps taps{};
            Bends bends{};
            if (y >= 0 && y < size_.y) taps.are_noisy = is_noisy(x, y);
            if (any(taps.are_noisy)) measure(x, y, taps, bends);
            write(taps, taps_, x, slot);
            write(bends, row_bends_, x, 0);
        }
        for (int i = 0; i < words_in<Bends>; ++i) {
            const float* from = row_bends_.at(0, 0) + i * row_bends_.stride();
            float* to = bends_.at(0, slot) + i * bends_.stride();
            for (int x = 0; x < size_.x; x += lanes) {
                Float sum = 0;
#pragma GCC unroll 5
                for (int step = -patch_reach; step <= patch_reach; ++step) sum += load(from + x + step * stride_);
                store(sum, to + x);
            }
        }
    }

    HWY_INLINE NoisyLight filtered(int x, int y, int slot) const {
        const auto centre = read<NoisyLight>(light_, x, y);
        const auto taps = read<Taps>(taps_, x, slot);
        if (!any(taps.are_noisy)) return centre;
        Bends patch{};
#pragma GCC unroll 5
        for (int row = 0; row < patch_side; ++row) {
            const auto bends = read<Bends>(bends_, x, row);
#pragma GCC unroll 4
            for (std::size_t i = 0; i < patch.size(); ++i)
                patch[i] = {patch[i].seen + bends[i].seen, patch[i].explained + bends[i].explained};
        }
        NoisyLight sum = centre;
        Float weights = only(centre.albedo >= 0, 1), squared_weights = weights, detail = 1;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < directions.size(); ++i) {
            // The square of Wiener's gain. Wide steps would scatter copies of the detail that finer ones have kept.
            const Float share = (patch[i].explained + 1e-30F) / (patch[i].seen + 1e-30F), wiener = min(share, 1);
            const Float smooth = only(square(wiener) > invisible_noise, square(wiener));
            const Float passing =
                only(taps.are_noisy, select(centre.albedo > 0, min(smooth, 1 - centre.detail), Float(1)));
            // Patches of pure noise seldom bend twice as much as it explains.
            detail -= square(min(share * 2, 1)) / float(directions.size());
#pragma GCC unroll 2
            for (std::size_t side = 0; side < 2; ++side) {
                const glm::ivec2 at = tap_at(x, y, 2 * i + side);
                const auto tap = read<NoisyLight>(light_, at.x, at.y);
                const Float weight = min(passing, select(centre.albedo > 0, 1 - tap.detail, Float(1))) *
                                     taps.likeness[2 * i + side] * (i < 2 ? tap_weight : tap_weight * tap_weight);
                sum.mean += tap.mean * weight;
                sum.variance += tap.variance * square(weight);
                weights += weight;
                squared_weights += square(weight);
            }
        }
        const Mask has_light = weights > 1e-6F;
        const Float inverse = only(has_light, 1 / weights), gain = squared_weights * square(inverse);
        return {sum.mean * inverse, sum.variance * square(inverse) * (1 + shared_noise * (1 - gain)),
                select(has_light, abs(centre.albedo), centre.albedo), max(centre.detail, only(taps.are_noisy, detail))};
    }

    const Planes& light_;
    const Planes& guides_;
    glm::ivec2 size_;
    int spacing_, stride_;
    Planes row_bends_, bends_, taps_;
};

inline void filter_light(Planes& light, Planes& spare, const Planes& guides) {
    // Each step reaches twice its spacing, with its patches.
    for (int spacing = 1; 4 * spacing <= denoiser_reach; spacing *= 2) {
        constexpr int rows = 64;
        const int height = light.size().y, stride = WaveletStep::stride_of(spacing);
        parallel_for((height + rows * stride - 1) / (rows * stride) * stride, 1, [&](int task, int) HWY_ATTR {
            const int first = task / stride * rows * stride + task % stride;
            WaveletStep(light, guides, spacing)
                .run(first, std::min(rows, (height - first + stride - 1) / stride), spare);
        });
        std::swap(light, spare);
    }
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
