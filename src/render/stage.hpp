#pragma once

#include "render/lighting/lightmap_fitter.hpp"

namespace tintype {

// A pose made ready for drawing: all of its surfaces, which do not change from one view or sample to the next.
class Stage {
public:
    // Detail follows `camera`, whose image is `height` pixels high.
    Stage(const Pose& posed, const Viewpoint& camera, int height, Workshop& workshop,
          const StageLightmaps& lightmaps = {});
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    const Scene& scene() const { return *pose.scene; }
    bool any(bool Drawable::*trait) const;

    // In the file's order.
    Drawables select(const std::function<bool(const Drawable&)>& is_wanted) const;
    Drawables visible_in(const View& view) const;

    // With clip planes that fit. `size` is in pixels.
    ViewSettings view_settings(const Viewpoint& viewpoint, glm::ivec2 size) const;

    const Pose& pose;
    const ViewContext context;
    std::vector<std::unique_ptr<Drawable>> drawables;
};

// How far rounding may move a point of this stage, in metres.
double position_error(const Stage& stage);

}  // namespace tintype
