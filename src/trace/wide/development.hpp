#if defined(TINTYPE_WIDE_DEVELOPMENT) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_DEVELOPMENT
#undef TINTYPE_WIDE_DEVELOPMENT
#else
#define TINTYPE_WIDE_DEVELOPMENT
#endif

#include "base/parallel.hpp"
#include "trace/wide/film_rows.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

// Turns the sums of a film into its image. Each layer of light is denoised without its albedo, and then multiplied by
// it.
class Development {
public:
    Development(const std::vector<Row>& rows, const FilmSettings& settings, int samples)
        : rows_(rows), settings_(settings), samples_(float(samples)), image_(settings.size, words_in<Vec4>),
          guides_(settings.size, words_in<Guides>), light_(settings.size, words_in<NoisyLight>),
          spare_(settings.size, words_in<NoisyLight>) {}

    ImageF run() {
        const bool has_paths = has(diffuse_paths) || has(specular_paths) || has(shadow_paths);
        for_each_packet([&](const Row& row, const Pixels& pixels, int x, int y) HWY_ATTR {
            write(pixels.exact, image_, x, y);
            if (!has_paths) return;
            Guides guide = pixels.guide;
            guide.brightness = row.brightness(x / lanes) / samples_;
            write(guide, guides_, x, y);
        });
        if (has(diffuse_paths)) add_diffuse();
        if (has(shadow_paths)) add_shadows();
        if (has(specular_paths)) add_specular();
        light_ = {};
        spare_ = {};
        ImageF result(settings_.size.x, settings_.size.y);
        for_each_packet([&](const Row&, const Pixels&, int x, int y) HWY_ATTR {
            const Vec4 mean = read<Vec4>(image_, x, y) * (1 / samples_);
            for (int lane = 0; lane < std::min(lanes, result.width() - x); ++lane)
                result.at(x + lane, y) = get_lane<glm::vec4>(mean, lane);
        });
        return result;
    }

private:
    enum class Layer { diffuse, reflected, other };

    // The sums of one layer over half of some pixels' paths.
    struct Half {
        Vec4 light;
        Vec3 weight;
        Float peak;  // The most light that one of them added, squared.
    };

    // A peak is no noise as far as all paths share it. Nearly all diffuse paths have one ray.
    HWY_INLINE static Float beyond_mean(Float peak, const Vec3& light, const Sums& sums) {
        return square(max(sqrt(peak) - length(light) / max(sums.light.rays, 1), 0));
    }

    void add_diffuse() {
        const auto albedo = [](const Pixels& pixels, int, int) HWY_ATTR { return Vec4{pixels.diffuse_albedo, 0}; };
        add(diffuse_paths, Layer::diffuse, albedo, [](const Sums& sums, const Row&, int) HWY_ATTR {
            return Half{{sums.light.direct, 0}, sums.weight, beyond_mean(sums.peaks.x, sums.light.direct, sums)};
        });
        add(diffuse_paths, Layer::diffuse, albedo, [](const Sums& sums, const Row&, int) HWY_ATTR {
            return Half{{sums.light.indirect, 0}, sums.weight, beyond_mean(sums.peaks.y, sums.light.indirect, sums)};
        });
    }

    void add_shadows() {
        const auto albedo = [](const Pixels& pixels, int, int) HWY_ATTR { return pixels.full_shadow; };
        add(shadow_paths, Layer::other, albedo, [](const Sums& sums, const Row&, int) HWY_ATTR {
            return Half{{sums.light.direct, sums.light.direct.x}, sums.weight, sums.peaks.x};
        });
    }

    // What mirrors and glass show has an albedo too. It has less noise than its light, and so keeps its detail.
    void add_specular() {
        const auto albedo = [](const Pixels& pixels, int, int) HWY_ATTR {
            return Vec4{pixels.specular_albedo, -mean_component(pixels.specular_albedo)};
        };
        add(specular_paths, Layer::reflected, albedo, [](const Sums& sums, const Row&, int) HWY_ATTR {
            // One stratified number makes all of a sharp path's choices, so their count is right to half a path.
            return Half{{sums.light.direct, 0}, sums.weight, sums.peaks.x / 4};
        });
        estimate(specular_paths, Layer::other, albedo, [](const Sums& sums, const Row& row, int i) HWY_ATTR {
            return Half{{row.seen[i].albedo, row.seen[i].transparency}, sums.weight, 0};
        });
        Planes seen(settings_.size, words_in<Vec3>);
        for_each_packet([&](const Row&, const Pixels& pixels, int x, int y) HWY_ATTR {
            const Vec4 shown = read<Vec4>(light_, x, y) * albedo(pixels, x, y);
            write(shown.xyz, seen, x, y);
            write(read<Vec4>(image_, x, y) + Vec4{all3(0), shown.w}, image_, x, y);
        });
        const auto seen_albedo = [&](const Pixels&, int x, int y) HWY_ATTR { return Vec4{read<Vec3>(seen, x, y), 0}; };
        add(specular_paths, Layer::other, seen_albedo, [](const Sums& sums, const Row& row, int i) HWY_ATTR {
            return Half{{sums.light.indirect, 0}, row.seen[i].albedo, sums.peaks.y};
        });
    }

    void add(int kind, Layer layer, const auto& albedo, const auto& half) {
        estimate(kind, layer, albedo, half);
        for_each_packet([&](const Row&, const Pixels& pixels, int x, int y) HWY_ATTR {
            write(read<Vec4>(image_, x, y) + read<Vec4>(light_, x, y) * albedo(pixels, x, y), image_, x, y);
        });
    }

    // Leaves the light in `light_`.
    void estimate(int kind, Layer layer, const auto& albedo, const auto& half) {
        for_each_packet([&](const Row& row, const Pixels& pixels, int x, int y) HWY_ATTR {
            const std::vector<Sums>& sums = row.sums.at(kind);
            const int i = x / lanes * 2;
            const Vec4 factor = albedo(pixels, x, y);
            NoisyLight light = sums.empty()
                                   ? noisy_light({}, {}, factor, layer)
                                   : noisy_light(half(sums[i], row, i), half(sums[i + 1], row, i + 1), factor, layer);
            if (layer == Layer::reflected) set_glints_aside(light, factor, x, y);
            write(light, light_, x, y);
        });
        if (settings_.denoises) denoise(light_, spare_, guides_);
        settings_.keep_alive();
    }

    // A glint may be smaller than a pixel. It then looks like noise, but the filter would spread it into a white blot.
    // So the further a pixel lies beyond three times white, the more of it goes straight into the image.
    void set_glints_aside(NoisyLight& light, const Vec4& albedo, int x, int y) {
        const Float shown = max(max_component(light.mean.xyz) * light.albedo, 1e-9F);
        const Float kept = min(square(3 * settings_.white / shown), 1);
        write(read<Vec4>(image_, x, y) + light.mean * albedo * (1 - kept), image_, x, y);
        light.mean = light.mean * kept;
        light.variance *= square(kept);
    }

    // The difference of the halves shows the noise, and what stratification has saved of it. They may agree by chance,
    // but a single path is never known better than to its own size.
    HWY_NOINLINE NoisyLight noisy_light(const Half& a, const Half& b, const Vec4& albedo, Layer layer) const {
        const Vec4 mean = mean_of(a.light + b.light, a.weight + b.weight);
        const Float first = mean_component(a.weight), second = mean_component(b.weight), both = first + second;
        const Float spread =
            squared_length(mean_of(a.light, a.weight) - mean_of(b.light, b.weight)) * (first / both) * (second / both);
        Float variance = select(min(first, second) > 1e-2F * both, spread, squared_length(mean));
        variance = max(variance, max(a.peak, b.peak) / max(square(both), 1e-30F));
        Float size = max(max_component(abs(albedo.xyz)), abs(albedo.w)) / samples_;
        // Diffuse light is as good on a dark texel as on a bright one, unless that is nearly black.
        if (layer == Layer::diffuse) size = min(16 * size, 1);
        NoisyLight light{{}, 0, -size, 0};
        assign(light, (both > 0) & is_finite(mean.xyz) & (variance < 1e30F), {mean, variance, size, 0});
        return light;
    }

    bool has(int kind) const {
        return std::ranges::any_of(rows_, [&](const Row& row) { return !row.sums.at(kind).empty(); });
    }

    void for_each_packet(const auto& body) const {
        parallel_for(settings_.size.y, 16, [&](int begin, int end) HWY_ATTR {
            for (int y = begin; y < end; ++y)
                for (int x = 0; x < settings_.size.x; x += lanes) body(rows_[y], rows_[y].pixels[x / lanes], x, y);
        });
    }

    const std::vector<Row>& rows_;
    const FilmSettings& settings_;
    float samples_;
    Planes image_, guides_, light_, spare_;
};

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
