#pragma once

#include "render/drawable.hpp"

namespace tintype {

// A pose made ready for drawing: all that does not change from one view or sample to the next.
class Stage {
public:
    // Shaders measure positions from `origin`, which should be near the camera.
    Stage(const Pose& posed, glm::dvec3 render_origin, Workshop& workshop);

    const Scene& scene() const { return *pose.scene; }

    // In the file's order.
    Drawables visible_in(const View& view) const;

    // `size` is in pixels.
    ViewSettings view_settings(const Viewpoint& viewpoint, glm::ivec2 size) const;

    const Pose& pose;
    const glm::dvec3 origin;
    std::vector<std::unique_ptr<Drawable>> drawables;
    Recipe lighting;  // Lights, the environment and fog.
};

// Starts decoding the images that the pose needs. With `wait`, it also throws what is wrong with them. It needs no
// context.
void prefetch_images(const Pose& pose, Workshop& workshop, bool wait = false);

}  // namespace tintype
