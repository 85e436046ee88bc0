#include "render/pass_plan.hpp"

#include "base/limits.hpp"

namespace tintype {

// Shadows from the sky need many more samples than edges and textures do, so samples may share their places. And a CPU
// driver shades whole blocks of pixels for a triangle that is smaller than one, so a few large passes cost much less
// than many small ones. The samples of a pass have one lens position and one set of lights.
Sample plan_passes(const Stage& stage, const LightRig& rig, glm::ivec2 size, int samples) {
    constexpr int fewest_shared_places = 64;
    constexpr double most_pixels = 1 << 23;
    if (!rig.varies_only_in_the_sky() || stage.scene().camera.aperture > 0) return {.count = samples};

    const int sharing = samples % 2 == 0 && samples >= 2 * fewest_shared_places ? 2 : 1;
    const int places = samples / sharing;
    // With the grid's columns, the passes give an upright edge its steps. Where triangles are much smaller than pixels,
    // drawing them again costs more than those steps are worth.
    double corners = 0;
    for (const auto& drawable : stage.drawables) corners += drawable->corner_count;
    const bool is_dense = corners > 24.0 * size.x * size.y;
    const int fewest_passes = is_dense && places >= fewest_shared_places ? 1 : 4;
    const auto fits = [&](int grid) {
        return places % (grid * grid) == 0 && places >= fewest_passes * grid * grid &&
               1.0 * size.x * size.y * grid * grid <= most_pixels &&
               std::max(size.x, size.y) * grid <= limits::untiled_side;
    };
    // Through glass, a pixel would see some places of other pixels' grids and miss the rest.
    int grid = stage.any(&Drawable::is_sized_in_pixels) || stage.any(&Drawable::refracts) ? 1 : is_dense ? 8 : 4;
    while (grid > 1 && !fits(grid)) --grid;
    return {.count = places / (grid * grid), .grid = grid, .sharing = sharing};
}

}  // namespace tintype
