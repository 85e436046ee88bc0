#include "render/film/pass_plan.hpp"

#include "base/limits.hpp"

namespace tintype {

// The sky's shadows need many more samples than edges and textures do, so samples may share a position in the pixel.
// Also, a CPU driver shades a whole block of pixels for even the smallest triangle, so a few large passes cost much
// less than many small ones. All samples of a pass have the same lens position and lights, so this works only if those
// are fixed.
Sample plan_passes(const RenderScene& render_scene, const SceneLighting& lighting, glm::ivec2 size, int samples) {
    constexpr int fewest_shared_positions = 64;
    constexpr double most_pixels = 1 << 23;
    if (!lighting.varies_only_in_the_sky() || render_scene.scene().camera.aperture > 0) return {.count = samples};

    const int samples_per_position = samples % 2 == 0 && samples >= 2 * fewest_shared_positions ? 2 : 1;
    const int positions = samples / samples_per_position;
    // Each pass shifts the grid, which gives a vertical edge more levels of coverage. Where triangles are much smaller
    // than pixels, drawing them again costs more than those levels are worth.
    double indices = 0;
    for (const auto& drawable : render_scene.drawables) indices += drawable->index_count;
    const bool is_dense = indices > 24.0 * size.x * size.y;
    const int fewest_passes = is_dense && positions >= fewest_shared_positions ? 1 : 4;
    const auto fits = [&](int grid) {
        return positions % (grid * grid) == 0 && positions >= fewest_passes * grid * grid &&
               1.0 * size.x * size.y * grid * grid <= most_pixels &&
               std::max(size.x, size.y) * grid <= limits::untiled_side;
    };
    // Refraction would show a pixel only some subsamples of other pixels, so it gets no grid.
    int grid = render_scene.any(&Drawable::is_sized_in_pixels) || render_scene.any(&Drawable::refracts) ? 1
               : is_dense                                                                               ? 8
                                                                                                        : 4;
    while (grid > 1 && !fits(grid)) --grid;
    return {.count = positions / (grid * grid), .grid = grid, .samples_per_position = samples_per_position};
}

}  // namespace tintype
