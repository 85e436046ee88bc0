#pragma once

#include "render/core/render_scene.hpp"

namespace tintype {

// One flat image that a camera takes: its only one, one eye of a stereo pair, or one face of a panorama.
struct SubView {
    glm::ivec2 size;
    std::function<Viewpoint(const Viewpoint& camera)> aim = std::identity();  // Gives its viewpoint from the camera's.
};

// The view for one sample of `region`, which is a tile of the sub-view. The default sample goes through the pixels'
// centres.
View tile_view(const RenderScene& render_scene, const Viewpoint& eye, const SubView& sub_view, Rect region,
               Sample sample = {});

}  // namespace tintype
