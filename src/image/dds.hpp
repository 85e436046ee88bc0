#pragma once

#include "image/subimage.hpp"

#include <string>

// DirectDraw Surface files. These throw bad input that names `name`.
namespace tintype {

bool is_dds(std::string_view bytes);
glm::i64vec2 dds_size(std::string_view bytes, const std::string& name);

// The largest level of the first surface.
AnyImage decode_dds(std::string_view bytes, const std::string& name);

// Every layer, face or slice, each with its mip levels.
std::unique_ptr<SubimageReader> read_dds_surfaces(std::string_view bytes, const std::string& name);

}  // namespace tintype
