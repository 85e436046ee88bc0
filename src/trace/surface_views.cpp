#include "trace/surface_views.hpp"

namespace tintype::trace {

SurfaceViews::Lookup SurfaceViews::look_up(glm::vec3 position, glm::vec3 face) const {
    std::array axes{0, 1, 2};
    std::ranges::sort(axes, std::greater(), [&](int axis) { return std::abs(face[axis]); });
    const glm::vec3 size = high - low, inside = (position - low) / size;
    Lookup lookup{nullptr, false, false};
    for (const int axis : axes) {
        const Raster<Texel>& view = views[2 * axis + int(face[axis] < 0)];
        const int across = (axis + 1) % 3, up = (axis + 2) % 3;
        const glm::vec2 side(view.size());
        const glm::ivec2 at(glm::clamp(glm::vec2(inside[across], inside[up]) * side, glm::vec2(0), side - 1.0F));
        const Texel& texel = view.at(at.x, at.y);
        // How much the surface's own slope can change the height within a texel.
        const float slack =
            (std::abs(face[across]) * size[across] + std::abs(face[up]) * size[up] + 0.1F * size[axis]) /
            (side.x * std::max(std::abs(face[axis]), 0.2F));
        const float above = texel.height - (face[axis] < 0 ? -position[axis] : position[axis]);
        if (axis == axes[0]) lookup.is_hole = above < -slack;
        if (std::abs(above) <= slack) return {&texel, true, lookup.is_hole};
        if (lookup.texel == nullptr && texel.height > -infinity) lookup.texel = &texel;
    }
    return lookup;
}

}  // namespace tintype::trace
