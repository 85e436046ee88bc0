#pragma once

#include "image/raster.hpp"
#include "trace/math.hpp"

#include <array>

namespace tintype::trace {

// Rays cannot run users' shaders. So OpenGL draws such a shape from the six sides of its box, and a ray takes the
// surface from a view that shows its point. A point that all six hide takes that of what hides it.
struct SurfaceViews {
    struct Texel {
        float height = -infinity;  // The coordinate along the view's axis, which grows toward the viewer.
        float alpha = 0;
        glm::vec3 color{0};
        glm::vec3 emissive{0};
        glm::vec3 normal{0};
        float metallic = 0;
        float roughness = 1;
    };

    glm::vec3 low{0};
    glm::vec3 high{0};
    // From +X, -X, +Y and so on. A view's columns run along the next axis, and its rows along the one after that.
    std::array<Raster<Texel>, 6> views{};

    struct Lookup {
        const Texel* texel;  // Null if no view shows anything there.
        bool is_visible;     // The texel is this very point, from this side.
        bool is_hole;        // The shader has discarded it.
    };
    Lookup look_up(glm::vec3 position, glm::vec3 face) const;
};

}  // namespace tintype::trace
