#pragma once

#include "render/core/rendering.hpp"
#include "world/world.hpp"

namespace tintype {

// The text of NAME.camera.json: the camera and the object names, which are needed to turn AOVs back into points and
// objects. Its last member holds `note`.
std::string camera_file(const World& world, const Rendering& rendering, const std::string& note);

}  // namespace tintype
