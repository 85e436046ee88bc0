#pragma once

#include "render/core/render_scene.hpp"
#include "render/core/rendering.hpp"
#include "render/effects/picture.hpp"

namespace tintype {

// The soft shadow that a scene's objects cast on a level plane through their lowest point, under a broad light from
// above.
class GroundShadow {
public:
    GroundShadow(RenderContext& gpu, const RenderScene& render_scene, double height);

    // Goes behind the objects, before any effect. `aovs` is called only if the background is drawn already, and may
    // be empty.
    void put_behind(Picture& picture, const View& view, const std::function<Aovs()>& aovs) const;

private:
    float darkness_along(glm::dvec3 from, glm::dvec3 direction) const;

    const Scene& scene_;
    glm::dvec3 corner_{0};  // Of the map, with the lowest X and Z.
    double side_ = 0;       // Metres.
    Raster<float> darkness_;
};

}  // namespace tintype
