#include "render/shadows/sky_shadows.hpp"

#include "base/sampling.hpp"
#include "render/shadows/map_fitting.hpp"

namespace tintype {
namespace {

// As perpendicular() in shaders/lib/math.glsl.
glm::dvec3 shaders_perpendicular(glm::vec3 n) {
    return glm::normalize(std::abs(n.y) < 0.9F ? glm::dvec3(n.z, 0, -n.x) : glm::dvec3(n.y, -n.x, 0));
}

// Each cell draws every caster, so heavy scenes get fewer.
int most_cells(const Drawables& casters) {
    double corners = 1;
    for (const Drawable* caster : casters) corners += caster->corner_count;
    return int(std::clamp(6e7 / corners, 32.0, 256.0));
}

}  // namespace

SkyShadows::SkyShadows(Workshop& workshop, const Stage& stage, const Sky& sky, int samples, int variation)
    : samples_(samples) {
    constexpr int fewest_cells = 48, fewest_when_moving = 12;
    const Drawables casters = stage.select(&Drawable::casts_shadows);
    taps_ = ((variation > 0 ? fewest_when_moving : fewest_cells) + samples - 1) / samples;
    const int count = std::min(samples * taps_, std::max(most_cells(casters), taps_));
    const SkyCells split = split_sky(*sky.coarse, count, variation);
    for (const SkyCell& cell : split.cells)
        cells_.push_back({sky.to_world * glm::dvec3(cell.direction), glm::dvec3(cell.light) * sky.scale, cell.size});

    Bounds covered, all;
    for (const Drawable* drawable : without_largest_convex(
             stage.select([](const Drawable& other) { return other.takes_light || other.casts_shadows; })))
        covered.add(drawable->bounds);
    for (const auto& drawable : stage.drawables) all.add(drawable->bounds);
    if (covered.empty()) covered = all;
    const glm::dvec3 centre = covered.centre();
    const double radius = std::max(0.52 * covered.diagonal(), 1e-30), reach = std::max(all.diagonal(), radius);
    const int side = std::clamp(
        std::min(std::max(workshop.image.width, workshop.image.height), int(std::sqrt((48 << 20) / count))), 320, 1024);

    const gl::Texture maps = workshop.scratch(
        {.size = {side, side}, .format = gl::Format::depth32f, .layout = gl::Layout::array, .layers = count});
    for (int i = 0; i < count; ++i) {
        const glm::dvec3 toward = cells_[i].direction;
        const glm::dvec3 up = glm::cross(toward, shaders_perpendicular(cells_[i].direction));
        const Viewpoint frame{looking_along(centre + toward * reach, -toward, up), true, glm::dvec2(-radius),
                              glm::dvec2(radius)};
        draw_shadow_map(workshop, View({frame, {side, side}, {0, 2 * reach}}, stage.context), casters,
                        {.depth = maps, .layer = i});
        workshop.heartbeat();
    }

    ImageF nearest(split.nearest.width(), split.nearest.height());
    std::ranges::transform(split.nearest.pixels(), nearest.data(),
                           [&](int cell) { return glm::vec4(cells_[cell].direction, cell); });
    shared_.define("SKY_SHADOWS", taps_)
        .set("u_sky_maps", maps, exact_texels_or_zero)
        .set("u_sky_cells", gl::Texture({.size = nearest.size()}, nearest.data()), exact_texels)
        .set("u_sky_sphere", glm::dvec4(centre - stage.context.origin, radius))
        .set("u_sky_sizes", glm::dvec3(reach / radius, side, 2 / std::sqrt(std::max(count, fewest_cells))));
}

Recipe SkyShadows::recipe_for(int sample) const {
    // Shuffled, since neighbouring samples lie side by side in the pixel.
    const int turn = int((interval_sample(sample % samples_, samples_, 19) + 0.5) * samples_);
    const int count = int(cells_.size()), visits = samples_ * taps_;
    std::vector<glm::vec4> taps;
    for (int tap = 0; tap < taps_; ++tap) {
        const int cell = (tap * samples_ + turn) % count;
        const int visits_of_cell = visits / count + (cell < visits % count ? 1 : 0);
        taps.emplace_back(cells_[cell].direction, cell);
        taps.push_back(glm::vec4(cells_[cell].light, cells_[cell].size) * float(samples_) / float(visits_of_cell));
    }
    return Recipe(shared_).set("u_sky_taps", taps);
}

}  // namespace tintype
