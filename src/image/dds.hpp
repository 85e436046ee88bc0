#pragma once

#include "image/raster.hpp"

#include <string>

// The largest level of the first image of a DirectDraw Surface. These throw bad input that names `name`.
namespace tintype {

bool is_dds(std::string_view bytes);
glm::i64vec2 dds_size(std::string_view bytes, const std::string& name);
AnyImage decode_dds(std::string_view bytes, const std::string& name);

}  // namespace tintype
