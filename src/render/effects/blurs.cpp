#include "render/effects/blurs.hpp"

namespace tintype {
namespace {

gl::Texture filtered(RenderContext& gpu, const gl::Texture& image, glm::ivec2 size, double scale,
                     const std::vector<glm::dvec3>& taps) {
    ShaderOptions options;
    options.set("u_image", image, bilinear_clamp)
        .set("u_scale", scale)
        .set("u_taps", taps)
        .set("u_tap_count", taps.size());
    gl::Texture result = gpu.scratch({.size = size});
    gpu.draw_fullscreen("effects/gaussian.frag", {&options.define_if(taps.empty(), "ENLARGE")}, {.colors = {result}});
    return result;
}

// `sigma` is in pixels. A wide blur is computed as a narrow one on a downsampled image.
gl::Texture gaussian(RenderContext& gpu, const gl::Texture& image, double sigma) {
    constexpr double widest_direct = 4;
    gl::Texture small = image;
    double scale = 1;
    for (; sigma > widest_direct * scale; scale *= 2)
        small = filtered(gpu, small, (small.size() + 1) / 2, 2,
                         {{-0.75, -0.75, 0.25}, {0.75, -0.75, 0.25}, {-0.75, 0.75, 0.25}, {0.75, 0.75, 0.25}});
    // Downsampling and upsampling blur too, so their variances are subtracted. They are in the small image's pixels.
    const double variance =
        std::max(std::pow(sigma / scale, 2) - (scale > 1 ? 0.25 * (1 - 1 / (scale * scale)) + 1.0 / 3 : 0), 1e-3);
    const int reach = int(std::ceil(3.5 * std::sqrt(variance)));
    for (const glm::dvec2 axis : {glm::dvec2(1, 0), glm::dvec2(0, 1)}) {
        std::vector<glm::dvec3> taps;
        double total = 0;
        for (int i = -reach; i <= reach; ++i)
            total += taps.emplace_back(axis * double(i), std::exp(-0.5 * i * i / variance)).z;
        for (glm::dvec3& tap : taps) tap.z /= total;
        small = filtered(gpu, small, small.size(), 1, taps);
    }
    return scale > 1 ? filtered(gpu, small, image.size(), 1 / scale, {}) : small;
}

// For each block of pixels, the longest motion vector that can reach into it: McGuire's NeighborMax.
ImageF neighbour_max_velocities(const ImageF& motion, int block) {
    ImageF own((motion.width() + block - 1) / block, (motion.height() + block - 1) / block, glm::vec4(0));
    for (int y = 0; y < motion.height(); ++y) {
        for (int x = 0; x < motion.width(); ++x) {
            glm::vec4& longest = own.at(x / block, own.height() - 1 - (motion.height() - 1 - y) / block);
            const glm::vec2 velocity = motion.at(x, y);
            if (glm::length(velocity) > longest.z) longest = {velocity, glm::length(velocity), 0};
        }
    }
    ImageF reaching = own.clone();
    for (int y = 0; y < own.height(); ++y) {
        for (int x = 0; x < own.width(); ++x) {
            const glm::vec4 velocity = own.at(x, y);
            const int steps = int(velocity.z) / block + 1;
            for (int k = 0; k < 9 * (2 * steps + 1) && velocity.z > 0; ++k) {
                const int along = k / 9 - steps, beside = k % 9 / 3;
                const glm::ivec2 at =
                    glm::ivec2(x + k % 3 - 1, y + beside - 1) +
                    glm::ivec2(glm::round(glm::vec2(velocity.x, -velocity.y) * float(along) / float(steps * block)));
                if (at == glm::clamp(at, glm::ivec2(0), own.size() - 1) && velocity.z > reaching.at(at.x, at.y).z)
                    reaching.at(at.x, at.y) = velocity;
            }
        }
    }
    return reaching;
}

}  // namespace

void apply_effect(const Blur& blur, Picture& picture, EffectContext& context) {
    picture.pixels =
        context.download(gaussian(context.gpu, context.upload(picture.pixels), blur.radius * picture.whole_size.y));
}

void apply_effect(const Bloom& bloom, Picture& picture, EffectContext& context) {
    Picture bright = picture.clone();
    bright.for_each_pixel([threshold = float(bloom.threshold)](glm::vec4& pixel, glm::ivec2) {
        const float peak = std::max({pixel.r, pixel.g, pixel.b, 1e-20F});
        pixel *= std::max(peak - threshold * pixel.a, 0.0F) / peak;
    });
    // Glare falls off far more slowly than one Gaussian, so it is the mean of several. All are computed at the
    // resolution that the narrowest needs, each from the one before.
    constexpr int widths = 4;
    RenderContext& gpu = context.gpu;
    double sigma = bloom.radius * picture.whole_size.y / (1 << (widths - 1)), scale = 1;
    gl::Texture glow = context.upload(bright.pixels);
    for (; sigma > 2 * scale; scale *= 2) glow = filtered(gpu, glow, (glow.size() + 1) / 2, 2, {{0, 0, 1}});
    const gl::Target sum{.colors = {gpu.scratch(glow.spec())}};
    for (int i = 0; i < widths; ++i, sigma *= 2) {
        glow = gaussian(gpu, glow, sigma / scale * (i == 0 ? 1 : std::sqrt(0.75)));
        ShaderOptions copy;
        gpu.draw_fullscreen("effects/copy.frag", {&copy.set("u_image", glow, nearest_clamp)}, sum,
                            i == 0 ? gl::Blend::none : gl::Blend::add);
    }
    const ImageF glare = context.download(scale > 1 ? filtered(gpu, sum.colors[0], picture.pixels.size(), 1 / scale, {})
                                                    : sum.colors[0]);

    // Over a transparent background the glow brings its own alpha, so that it stays bright.
    picture.for_each_pixel([&](glm::vec4& pixel, glm::ivec2 position) {
        const glm::vec3 light =
            glare.at(position.x - picture.region.x, position.y - picture.region.y) * float(bloom.intensity / widths);
        pixel += glm::vec4(light, (1 - pixel.a) * std::min(std::max({light.r, light.g, light.b}), 1.0F));
    });
}

void apply_effect(const DepthOfField& lens, Picture& picture, EffectContext& context) {
    const Viewpoint& eye = context.view.viewpoint;
    const double focus = lens.focus_distance.value_or(eye.focus_distance);
    const double pixel = (eye.high.y - eye.low.y) / context.view.size.y / (eye.orthographic ? focus : 1);
    const double at_infinity = lens.aperture.value_or(focus / 25) / 2 / focus / pixel;
    double largest = at_infinity;
    for (const float depth : context.aovs().depth.pixels())
        if (depth > 0) largest = std::max(largest, at_infinity * (focus / depth - 1));
    largest = std::min(context.is_tile() ? 1e30 : largest, largest_circle_of_confusion * picture.whole_size.y);

    ShaderOptions options = context.shader_options(picture, true);
    options.set("u_circle_of_confusion", glm::dvec2(at_infinity, -at_infinity * focus))
        .set("u_largest_radius", largest)
        .set("u_taps", int(std::clamp(3.2 * std::pow(largest + 0.5, 2), 16.0, 256.0)));
    picture.pixels = context.download(context.run("depth_of_field", options));
}

void apply_effect(const MotionBlur& blur, Picture& picture, EffectContext& context) {
    constexpr int block = 8;
    ImageF motion = context.motion_vectors(blur.shutter);
    const auto limit = float(longest_half_streak * picture.whole_size.y);
    float longest = 0;
    for (glm::vec4& pixel : motion.pixels()) {
        const float length = glm::length(glm::vec2(pixel));
        if (length > limit) pixel *= glm::vec4(glm::vec2(limit / length), 1, 1);
        longest = std::max(longest, std::min(length, limit));
    }
    if (longest < 0.5F) return;
    ShaderOptions options = context.shader_options(picture);
    options.set("u_motion", context.upload(motion), nearest_clamp)
        .set("u_neighbour_max", context.upload(neighbour_max_velocities(motion, block)), nearest_clamp)
        .set("u_block", block)
        .set("u_taps", int(std::clamp(2 * (context.is_tile() ? limit : longest), 8.0F, 96.0F)));
    picture.pixels = context.download(context.run("motion_blur", options));
}

}  // namespace tintype
