#pragma once

#include "world/world.hpp"

namespace tintype {

// NAME.camera.json: what it takes to turn data images back into points and objects. Its last member is `note`.
std::string camera_file(const World& world, const std::string& note);

bool is_camera_file(std::string_view text);
bool camera_file_has_note(std::string_view text, const std::string& note);

}  // namespace tintype
