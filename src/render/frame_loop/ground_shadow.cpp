#include "render/frame_loop/ground_shadow.hpp"

#include "render/shadows/map_fitting.hpp"
#include "world/framing.hpp"

namespace tintype {
namespace {

constexpr int map_side = 512;

// For each texel of the ground, the height of the lowest surface above it, or infinity.
Raster<float> lowest_heights(RenderContext& gpu, const View& from_below, double floor, const Drawables& casters) {
    const gl::Target target{.depth = gpu.scratch({.size = from_below.size, .format = gl::Format::depth32f})};
    draw_shadow_map(gpu, from_below, casters, target);
    Raster<float> heights(map_side, map_side);
    gpu.device().read_depth(target, heights.data());
    for (float& value : heights.pixels())
        value = value == from_below.farthest_depth()
                    ? std::numeric_limits<float>::infinity()
                    : float(from_below.distance_at(value) + from_below.viewpoint.position().y - floor);
    return heights;
}

// Three box filters along each axis come close to a Gaussian (Wells 1986). Beyond the map there is no shadow.
void blur_map(Raster<float>& map, double sigma) {
    const int radius = std::max(1, int(std::lround(sigma - 0.5)));
    Raster<float> other(map_side, map_side);
    for (int axis = 0; axis < 2; ++axis) {
        for (int pass = 0; pass < 3; ++pass) {
            std::array<float, map_side> sums{};
            for (int y = -radius; y < map_side; ++y) {
                if (y + radius < map_side)
                    std::transform(sums.begin(), sums.end(), map.row(y + radius), sums.begin(), std::plus());
                if (y < 0) continue;
                std::ranges::transform(sums, other.row(y), [&](float sum) { return sum / float(2 * radius + 1); });
                if (y >= radius)
                    std::transform(sums.begin(), sums.end(), map.row(y - radius), sums.begin(), std::minus());
            }
            std::swap(map, other);
        }
        for (int y = 0; y < map_side; ++y)
            for (int x = 0; x < y; ++x) std::swap(map.at(x, y), map.at(y, x));
    }
}

}  // namespace

// Space is cut into slabs, each about twice as high as the last. Whatever reaches down into a slab takes a share of the
// light, with a penumbra that grows with the height.
GroundShadow::GroundShadow(RenderContext& gpu, const RenderScene& render_scene, double height)
    : scene_(render_scene.scene()) {
    struct Slab {
        float top;  // As a share of the footprint's size.
        float share;
    };
    constexpr std::array<Slab, 6> slabs{
        {{0.008F, 0.55F}, {0.025F, 0.42F}, {0.06F, 0.34F}, {0.13F, 0.30F}, {0.28F, 0.26F}, {1.2F, 0.12F}}};
    constexpr double penumbra = 0.5, widest_penumbra = 0.14;  // Standard deviations: of the height, and of the size.
    constexpr float through_glass = 0.55F;

    const Bounds bounds = framed_bounds(render_scene.snapshot);
    const glm::dvec3 extent = bounds.size();
    const double longest = std::max(extent.x, extent.z);
    const double size = std::max((extent.x + extent.z) / 2, extent.y / 4);
    if (size == 0) return;
    side_ = longest + 7 * widest_penumbra * size;
    corner_ = {bounds.centre().x - side_ / 2, height, bounds.centre().z - side_ / 2};
    // From below, with +Z up, the image's axes are +X and +Z.
    const Viewpoint eye{.to_world =
                            looking_along({bounds.centre().x, height - size, bounds.centre().z}, {0, 1, 0}, {0, 0, 1}),
                        .orthographic = true,
                        .low = glm::dvec2(-side_ / 2),
                        .high = glm::dvec2(side_ / 2)};
    const View from_below({.viewpoint = eye, .size = glm::ivec2(map_side), .depth_range = {size / 2, 4 * size}},
                          render_scene.globals);
    const auto heights_of = [&](bool refracts) {
        return lowest_heights(gpu, from_below, height, render_scene.select([&](const Drawable& drawable) {
            return drawable.casts_shadows && drawable.refracts == refracts;
        }));
    };
    const Raster<float> opaque = heights_of(false), glass = heights_of(true);

    darkness_ = {map_side, map_side, 0};
    Raster<float> cover(map_side, map_side);
    for (const auto& [top, share] : slabs) {
        const auto inside = [scale = float(1 / (top * size))](float lowest) {
            return std::clamp(1.5F - lowest * scale, 0.0F, 1.0F);
        };
        for (std::size_t i = 0; i < cover.count(); ++i)
            cover.data()[i] = std::max(inside(opaque.data()[i]), (1 - through_glass) * inside(glass.data()[i]));
        blur_map(cover, std::min(penumbra * top, widest_penumbra) * size / side_ * map_side);
        for (std::size_t i = 0; i < cover.count(); ++i)
            darkness_.data()[i] += (1 - darkness_.data()[i]) * share * std::max(cover.data()[i], 0.0F);
    }
}

float GroundShadow::darkness_along(glm::dvec3 from, glm::dvec3 direction) const {
    if (direction.y >= 0 || from.y < corner_.y) return 0;
    const glm::dvec3 hit = from + direction * ((corner_.y - from.y) / direction.y) - corner_;
    const glm::dvec2 texel = glm::dvec2(hit.x, hit.z) * (map_side / side_) - 0.5;
    if (!(std::min(texel.x, texel.y) >= 0) || std::max(texel.x, texel.y) >= map_side - 1) return 0;
    const glm::ivec2 at(texel);
    const glm::vec2 weight = texel - glm::dvec2(at);
    const auto in_row = [&](int y) { return glm::mix(darkness_.at(at.x, y), darkness_.at(at.x + 1, y), weight.x); };
    return glm::mix(in_row(at.y), in_row(at.y + 1), weight.y);
}

void GroundShadow::put_behind(Picture& picture, const View& view, const std::function<Aovs()>& aovs) const {
    if (darkness_.count() == 0) return;
    constexpr float faintest = 1e-3F;  // Less would round to a level or to none, by chance.
    constexpr int rows_sampled = 4;    // At a grazing angle, a pixel is long on the ground.
    const bool has_background = scene_.background.as<EnvironmentBackground>() != nullptr ||
                                (picture.has_background && scene_.background.as<TransparentBackground>() == nullptr);
    picture.written = nullptr;
    const Aovs data = has_background ? aovs() : Aovs();
    const glm::vec2 size = picture.whole_size;
    const glm::vec2 fade_width = size * float(std::clamp((1 - scene_.camera.filled_share()) / 2, 0.04, 0.15));
    const glm::dvec3 near = view.point_at({0, 0}, 0), far = view.point_at({0, 0}, 1);
    const glm::dmat2x3 near_steps(view.point_at({1, 0}, 0) - near, view.point_at({0, 1}, 0) - near);
    const glm::dmat2x3 far_steps(view.point_at({1, 0}, 1) - far, view.point_at({0, 1}, 1) - far);
    picture.for_each_pixel([&](glm::vec4& pixel, glm::ivec2 position) {
        const glm::ivec2 at = position - glm::ivec2(picture.region.x, picture.region.y);
        if (has_background ? data.instance.count() > 0 && data.instance.at(at.x, at.y) != 0 : pixel.a >= 1) return;
        float darkness = 0;
        for (int i = 0; i < rows_sampled; ++i) {
            const glm::dvec2 in_view(at.x + 0.5, view.size.y - at.y - (i + 0.5) / rows_sampled);
            const glm::dvec3 from = near + near_steps * in_view;
            darkness += darkness_along(from, far + far_steps * in_view - from) / rows_sampled;
        }
        const glm::vec2 to_edge = glm::min(glm::vec2(position), size - 1.0F - glm::vec2(position));
        const glm::vec2 fade = glm::smoothstep(glm::vec2(1), 1.0F + fade_width, to_edge);
        darkness = std::max(darkness * fade.x * fade.y - faintest, 0.0F);
        if (has_background)
            pixel *= glm::vec4(glm::vec3(1 - darkness), 1);
        else
            pixel.a += (1 - pixel.a) * darkness;
    });
}

}  // namespace tintype
