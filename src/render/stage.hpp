#pragma once

#include "render/drawable.hpp"

namespace tintype {

// For each part, its baked light or nothing. With `for_baking`, parts only get their lightmap coordinates.
struct StageLightmaps {
    std::vector<gl::Texture> baked{};
    bool for_baking = false;
};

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

bool takes_lightmap(const Part& part);

// Throws bad input for techniques that cannot go together. It needs no context.
void check_combinations(const Pose& pose);

// Starts decoding the images that the pose needs. With `wait`, it also throws what is wrong with them. It needs no
// context.
void prefetch_images(const Pose& pose, Workshop& workshop, bool wait = false);

}  // namespace tintype
