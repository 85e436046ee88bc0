#pragma once

#include "image/raster.hpp"

#include <string>

// The first image of a TIFF file. These throw bad input that names `name`.
namespace tintype {

bool is_tiff(std::string_view bytes);
glm::i64vec2 tiff_size(std::string_view bytes, const std::string& name);
AnyImage decode_tiff(std::string_view bytes, const std::string& name);
std::string tiff_icc_profile(std::string_view bytes);

}  // namespace tintype
