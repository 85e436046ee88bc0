#pragma once

#include "base/files.hpp"
#include "image/raster.hpp"

namespace tintype {

// PNG, JPEG, WebP, BMP, TGA, Radiance HDR or OpenEXR, known by content. A damaged or oversized file throws bad input
// that names `name`.
AnyImage decode_image(std::string_view bytes, const std::string& name);
AnyImage read_image(const Path& path);

// From the header alone. Throws like decode_image.
glm::ivec2 decode_image_size(std::string_view bytes, const std::string& name);

}  // namespace tintype
