#pragma once

#include "image/subimage.hpp"

namespace tintype {

// All pictures of a file that decode_image() reads, with the values that it stores, turned as its EXIF data says.
// An OpenEXR file gives only its beauty layer, premultiplied. Throws bad input that names `name`.
std::unique_ptr<SubimageReader> read_subimages(std::string_view bytes, const std::string& name);

// Whether the file is of a kind that can hold several frames, pages, surfaces or layers.
bool may_have_subimages(std::string_view bytes, const std::string& name);

}  // namespace tintype
