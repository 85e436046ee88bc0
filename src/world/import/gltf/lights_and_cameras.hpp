#pragma once

#include "base/json_view.hpp"
#include "world/model/model.hpp"

namespace tintype {

Light read_gltf_light(const JsonView& entry);
ModelCamera read_gltf_camera(const JsonView& entry);

}  // namespace tintype
