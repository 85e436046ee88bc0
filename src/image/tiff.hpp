#pragma once

#include "image/subimage.hpp"

#include <string>

// All but read_tiff_pages() are about the first page of a TIFF file. These throw bad input that names `name`.
namespace tintype {

bool is_tiff(std::string_view bytes);
glm::i64vec2 tiff_size(std::string_view bytes, const std::string& name);
std::string tiff_icc_profile(std::string_view bytes);
std::unique_ptr<SubimageReader> read_tiff_pages(std::string_view bytes, const std::string& name);

}  // namespace tintype
