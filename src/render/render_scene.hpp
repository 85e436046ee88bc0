#pragma once

#include "render/lighting/lightmap_fitter.hpp"

namespace tintype {

// A pose made ready for drawing: all of its surfaces, which do not change from one view or sample to the next.
class RenderScene {
public:
    // Detail follows `camera`, whose image is `height` pixels high.
    RenderScene(const SceneSnapshot& of_scene, const Viewpoint& camera, int height, Workshop& workshop,
                const SceneLightmaps& lightmaps = {});
    RenderScene(const RenderScene&) = delete;
    RenderScene& operator=(const RenderScene&) = delete;

    const Scene& scene() const { return *snapshot.scene; }
    bool any(bool Drawable::*trait) const;

    // In the file's order.
    Drawables select(const std::function<bool(const Drawable&)>& is_wanted) const;
    Drawables visible_in(const View& view) const;

    // With clip planes that fit. `size` is in pixels.
    ViewSettings view_settings(const Viewpoint& viewpoint, glm::ivec2 size) const;

    const SceneSnapshot& snapshot;
    const ViewGlobals globals;
    std::vector<std::unique_ptr<Drawable>> drawables;
};

// How far rounding may move a point of this stage, in metres.
double position_error(const RenderScene& render_scene);

}  // namespace tintype
