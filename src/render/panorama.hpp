#pragma once

#include "render/camera_rig.hpp"

namespace tintype {

// The six faces of a cube, each a little wider than a quarter turn, for a panorama of this size.
std::vector<Plate> panorama_plates(glm::ivec2 size);

ImageF stitch_panorama(const std::vector<ImageF>& faces, glm::ivec2 size);

// Depth becomes the distance from the camera.
DataImages stitch_panorama(const std::vector<DataImages>& faces, glm::ivec2 size);

}  // namespace tintype
