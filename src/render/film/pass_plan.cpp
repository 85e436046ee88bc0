#include "render/film/pass_plan.hpp"

#include "base/limits.hpp"

namespace tintype {

// Shadows from the sky need many more samples than edges and textures do, so samples may share their places. And a CPU
// driver shades whole blocks of pixels for a triangle that is smaller than one, so a few large passes cost much less
// than many small ones. The samples of a pass have one lens position and one set of lights.
Sample plan_passes(const RenderScene& render_scene, const SceneLighting& lighting, glm::ivec2 size, int samples) {
    constexpr int fewest_shared_positions = 64;
    constexpr double most_pixels = 1 << 23;
    if (!lighting.varies_only_in_the_sky() || render_scene.scene().camera.aperture > 0) return {.count = samples};

    const int sharing = samples % 2 == 0 && samples >= 2 * fewest_shared_positions ? 2 : 1;
    const int positions = samples / sharing;
    // With the grid's columns, the passes give an upright edge its steps. Where triangles are much smaller than pixels,
    // drawing them again costs more than those steps are worth.
    double corners = 0;
    for (const auto& drawable : render_scene.drawables) corners += drawable->index_count;
    const bool is_dense = corners > 24.0 * size.x * size.y;
    const int fewest_passes = is_dense && positions >= fewest_shared_positions ? 1 : 4;
    const auto fits = [&](int grid) {
        return positions % (grid * grid) == 0 && positions >= fewest_passes * grid * grid &&
               1.0 * size.x * size.y * grid * grid <= most_pixels &&
               std::max(size.x, size.y) * grid <= limits::untiled_side;
    };
    // Through glass, a pixel would see some places of other pixels' grids and miss the rest.
    int grid = render_scene.any(&Drawable::is_sized_in_pixels) || render_scene.any(&Drawable::refracts) ? 1
               : is_dense                                                                               ? 8
                                                                                                        : 4;
    while (grid > 1 && !fits(grid)) --grid;
    return {.count = positions / (grid * grid), .grid = grid, .sharing = sharing};
}

}  // namespace tintype
