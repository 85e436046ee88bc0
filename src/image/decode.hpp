#pragma once

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "image/raster.hpp"

namespace tintype {

// Decodes PNG, JPEG, WebP, BMP, TGA, TIFF, GIF, DDS, Radiance HDR or OpenEXR, detected by content, to the values that
// it stores. A damaged or oversized file throws bad input that names `name`. For OpenEXR, it returns the beauty layer
// in the display window. Of several frames or pages it returns one: see read_subimages() for all.
AnyImage decode_image(std::string_view bytes, const std::string& name);
AnyImage read_image(const Path& path);

// For a caller that does not treat alpha as opacity, such as an environment. It differs from decode_image only in that
// an OpenEXR file's premultiplied colour is not divided by alpha.
AnyImage decode_stored_image(std::string_view bytes, const std::string& name);

bool is_jpeg(std::string_view bytes);

// The luma as it is stored, before colours are made of it and clipped.
Raster<std::uint8_t> decode_jpeg_luma(std::string_view bytes, const std::string& name);

// Reads only the header. Throws like decode_image.
glm::ivec2 decode_image_size(std::string_view bytes, const std::string& name);

// Throws like decode_image for the damage that shows without decoding: that of a PNG's checksums, or a JPEG's end.
void check_is_whole(std::string_view bytes, const std::string& name);

// For the decoders of single formats. The first throws bad input for a size that is empty or past the limit.
glm::ivec2 checked_image_size(glm::i64vec2 size, const std::string& name);
Failure damaged_image(const std::string& name, std::string_view reason);

}  // namespace tintype
