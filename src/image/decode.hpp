#pragma once

#include "base/files.hpp"
#include "image/raster.hpp"

namespace tintype {

// PNG, JPEG, WebP, BMP, TGA, Radiance HDR or OpenEXR, known by content. A damaged or oversized file throws bad input
// that names `name`. Of an OpenEXR file, it is the beauty layer in the display window.
AnyImage decode_image(std::string_view bytes, const std::string& name);
AnyImage read_image(const Path& path);

// For a caller that does not treat alpha as opacity, such as an environment. It differs from decode_image only in that
// an OpenEXR file's premultiplied colour is not divided by alpha.
AnyImage decode_stored_image(std::string_view bytes, const std::string& name);

// From the header alone. Throws like decode_image.
glm::ivec2 decode_image_size(std::string_view bytes, const std::string& name);

}  // namespace tintype
