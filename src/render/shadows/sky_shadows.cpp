#include "render/shadows/sky_shadows.hpp"

#include "base/sampling.hpp"
#include "render/shadows/sky_casters.hpp"
#include "render/shadows/sky_coverage.hpp"

namespace tintype {
namespace {

// Columns: the map's x and y, and the direction. As perpendicular() in shaders/lib/math.glsl finds them.
glm::dmat3 frame_of(glm::vec3 n) {
    const glm::dvec3 x = glm::normalize(std::abs(n.y) < 0.9F ? glm::dvec3(n.z, 0, -n.x) : glm::dvec3(n.y, -n.x, 0));
    return {x, glm::cross(glm::dvec3(n), x), n};
}

// As the shader takes a cell.
glm::vec4 cell_record(glm::dvec3 direction, std::size_t layer, double radius) {
    return {glm::normalize(direction), double(layer) + std::min(radius, 0.5)};
}

void add_sun_cells(std::vector<glm::vec4>& cells, const Sun& sun, int count, int variation) {
    const double radius = std::tan(glm::radians(sun.diameter / 2));
    for (int i = 0; i < count; ++i)
        cells.push_back(cell_record(frame_of(sun.direction) * glm::dvec3(disc_sample(i, count, variation) * radius, 1),
                                    cells.size(), radius / std::sqrt(count)));
}

// For cell_toward() of the shader.
ImageF nearest_cells(std::span<const glm::vec4> cells) {
    constexpr int side = 64;
    ImageF nearest(side, side);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            glm::vec2 place = (glm::vec2(x, y) + 0.5F) * (2.0F / side) - 1.0F;
            const float up = 1 - std::abs(place.x) - std::abs(place.y);
            if (up < 0) place = (1.0F - glm::abs(glm::vec2(place.y, place.x))) * glm::sign(place);
            nearest.at(x, y) = std::ranges::max(
                cells, {}, [&](const glm::vec4& cell) { return cell.x * place.x + cell.y * up + cell.z * place.y; });
        }
    }
    return nearest;
}

}  // namespace

SkyShadows::SkyShadows(RenderContext& gpu, MeshCache& meshes, const RenderScene& render_scene, const Sky& sky,
                       const SkyShadowSettings& settings)
    : samples_(settings.samples) {
    constexpr int fewest_cells = 48, fewest_when_moving = 12, most_cells = 256, most_sun_cells = 16;
    taps_ = ((settings.variation > 0 ? fewest_when_moving : fewest_cells) + samples_ - 1) / samples_;
    const int wanted = std::min(samples_ * taps_, most_cells);
    const SkyCoverage coverage = sky_coverage(render_scene, settings.scope);
    std::vector<SkyCoverage::Ball> balls{coverage.whole};
    if (coverage.foreground) balls.push_back(*coverage.foreground);
    constexpr double most_texels = 48 << 20;
    const int side = std::clamp(std::min(std::max(render_scene.image.width, render_scene.image.height),
                                         int(std::sqrt(most_texels / wanted / double(balls.size())))),
                                256, 1024);
    std::vector<SkyCasters> casters;
    casters.reserve(balls.size());
    for (const SkyCoverage::Ball& ball : balls) casters.emplace_back(meshes, render_scene, 0.8 * ball.radius / side);

    // Each cell draws every caster, so heavy scenes get fewer.
    const int count =
        std::min(wanted, int(std::clamp(3e7 / (casters.back().index_count() + 1), 32.0, 1.0 * most_cells)));
    for (const SkyCell& cell : split_sky(*sky.coarse, count, settings.variation)) {
        cells_.push_back(cell_record(sky.to_world * glm::dvec3(cell.direction), cells_.size(), std::sqrt(cell.size)));
        lights_.emplace_back(glm::dvec3(cell.light) * sky.scale, cell.size);
    }
    const ImageF nearest = nearest_cells(cells_);
    if (sky.sun)
        add_sun_cells(cells_, *sky.sun, settings.with_sun ? std::min(samples_, most_sun_cells) : 1, settings.variation);

    const auto layers = [&](gl::Format format) {
        return gpu.scratch({.size = {side, side},
                            .format = format,
                            .layout = gl::TextureType::array,
                            .layers = int(cells_.size() * balls.size())});
    };
    gl::Target maps{.colors = {layers(gl::Format::rgba8)}, .depth = layers(gl::Format::depth32f)};
    const auto [centre, radius] = coverage.whole;
    for (std::size_t i = 0; i < balls.size(); ++i) {
        for (const glm::vec4& cell : cells_) {
            const glm::dmat3 axes = frame_of(cell);
            const glm::dvec2 middle = (balls[i].centre - centre) * axes;
            const Viewpoint frame{looking_along(centre + axes[2] * coverage.reach, -axes[2], axes[1]), true,
                                  middle - balls[i].radius, middle + balls[i].radius};
            const bool is_beneath = coverage.floor && glm::dot(glm::dvec3(coverage.floor->plane), axes[2]) < 0;
            casters[i].draw(
                gpu,
                View({frame, {side, side}, {0, 2 * coverage.reach}, DepthOrder::reversed, {.index = *maps.layer}},
                     render_scene.globals),
                maps, is_beneath ? coverage.floor->drawable : nullptr);
            ++*maps.layer;
            gpu.keep_alive();
        }
    }

    if (coverage.floor) {
        const glm::dmat4 to_world({radius, 0, 0, 0}, {0, radius, 0, 0}, {0, 0, radius, 0}, {centre, 1});
        shared_.define("SKY_FLOOR")
            .set("u_sky_floor", coverage.floor->plane * to_world / radius)
            .set("u_sky_to_floor", coverage.floor->to_square * to_world);
    }
    Sampler repeating = nearest_clamp;
    repeating.wrap_u = repeating.wrap_v = Wrap::repeat;
    shared_.define_if(sky.sun.has_value(), "SUN_CELLS")
        .define_if(settings.with_sun, "WIDE_SUN")
        .define_if(coverage.foreground.has_value(), "SKY_FOREGROUND")
        .set("u_sky_foreground", glm::dvec4((balls.back().centre - centre) / radius, radius / balls.back().radius))
        .set("u_sky_cell_count", cells_.size())
        .set("u_sky_maps", maps.depth, repeating)
        .set("u_sky_colors", maps.colors[0], repeating)
        .set("u_sky_cells", gl::Texture({.size = nearest.size()}, nearest.data()), nearest_clamp)
        .set("u_sky_sphere", glm::dvec4(centre - render_scene.globals.origin, radius))
        .set("u_sky_sizes", glm::dvec3(coverage.reach / radius, side, 2 / std::sqrt(std::max(count, fewest_cells))));
}

ShaderOptions SkyShadows::shader_options(const Sample& pass) const {
    const int count = int(lights_.size()), sun_count = int(cells_.size()) - count;
    const int visits = samples_ * taps_, in_pass = pass.grid * pass.grid * pass.samples_per_position;
    std::vector<glm::vec4> taps, sun_taps;
    for (int sample = pass.index * in_pass; sample < (pass.index + 1) * in_pass; ++sample) {
        // Shuffled, since neighbouring samples lie side by side in the pixel.
        const int turn = int((interval_sample(sample % samples_, samples_, 19) + 0.5) * samples_);
        for (int tap = 0; tap < taps_; ++tap) {
            const int cell = (tap * samples_ + turn) % count;
            const int visits_of_cell = visits / count + (cell < visits % count ? 1 : 0);
            taps.insert(taps.end(), {cells_[cell], lights_[cell] * float(samples_) /
                                                       float(visits_of_cell * pass.samples_per_position)});
        }
        if (sun_count > 0 && sample % pass.samples_per_position == 0)
            sun_taps.push_back(cells_[count + sample / pass.samples_per_position % sun_count]);
    }
    return ShaderOptions(shared_)
        .define("SKY_SHADOWS", taps_ * pass.samples_per_position)
        .set("u_sky_tap_count", taps_ * pass.samples_per_position)
        .set("u_sky_taps", taps)
        .set("u_sun_taps", sun_taps);
}

}  // namespace tintype
