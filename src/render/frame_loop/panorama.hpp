#pragma once

#include "render/core/rendering.hpp"
#include "render/frame_loop/sub_view.hpp"

namespace tintype {

// The six faces of a cube for a panorama of this size. Each is a little wider than 90 degrees.
std::vector<SubView> panorama_faces(glm::ivec2 size);

ImageF stitch_panorama(const std::vector<ImageF>& faces, glm::ivec2 size);

// Depth becomes the distance from the camera.
Aovs stitch_panorama(const std::vector<Aovs>& faces, glm::ivec2 size);

}  // namespace tintype
