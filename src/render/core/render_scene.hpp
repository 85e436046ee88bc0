#pragma once

#include "render/core/drawable.hpp"
#include "render/core/pass_outputs.hpp"

#include <algorithm>

namespace tintype {

// A snapshot that is ready to draw. Nothing in it changes from one view or sample to the next.
struct RenderScene {
    const SceneSnapshot& snapshot;
    const ViewGlobals globals;
    const int samples;  // In each pixel of the image.
    PassOutputs outputs{};
    ShaderOptions sky_background{};  // For shaders/lighting/sky.frag, if the environment is the background.
    std::vector<std::unique_ptr<Drawable>> drawables{};

    const Scene& scene() const { return *snapshot.scene; }
    bool any(const auto& trait) const {
        return std::ranges::any_of(drawables,
                                   [&](const auto& drawable) { return bool(std::invoke(trait, *drawable)); });
    }

    // Both keep the order of the scene file.
    Drawables select(const std::function<bool(const Drawable&)>& is_wanted) const;
    Drawables visible_in(const View& view) const;

    // Fits the clip planes to the drawables. `size` is in pixels.
    ViewSettings view_settings(const Viewpoint& viewpoint, glm::ivec2 size) const;
};

// Fits the clip planes to a snapshot. `is_unbounded` leaves room for vertices that users' shaders move.
glm::dvec2 fitted_depth_range(const SceneSnapshot& snapshot, const Viewpoint& viewpoint, DepthOrder order,
                              bool is_unbounded);

// How far float rounding may move a point of the scene, in metres.
double position_error(const RenderScene& render_scene);

}  // namespace tintype
