#pragma once

#include "image/subimage.hpp"

// `size` is that in the file's header, and has been checked. These throw bad input that names `name`.
namespace tintype {

bool is_gif(std::string_view bytes);
std::unique_ptr<SubimageReader> read_gif_frames(std::string_view bytes, glm::ivec2 size, const std::string& name);

bool is_animated_png(std::string_view bytes);
std::unique_ptr<SubimageReader> read_png_frames(std::string_view bytes, glm::ivec2 size, const std::string& name);

bool is_animated_webp(std::string_view bytes);
std::unique_ptr<SubimageReader> read_webp_frames(std::string_view bytes, const std::string& name);

}  // namespace tintype
