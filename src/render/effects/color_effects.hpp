#pragma once

#include "render/effects/cube_lut.hpp"
#include "render/effects/picture.hpp"
#include "scene/effect.hpp"

// Effects that read only one pixel. They run on the CPU, because compiling a program would take longer than they do.
namespace tintype {

void apply_effect(const Tonemap& tonemap, Picture& picture);
void apply_effect(const Grayscale& grayscale, Picture& picture);
void apply_effect(const Sepia& sepia, Picture& picture);
void apply_effect(const ColorShift& shift, Picture& picture);
void apply_effect(const CubeLut& table, Picture& picture);
void apply_effect(const Vignette& vignette, Picture& picture);

// Convert to and from what users' shaders read and write: straight alpha, and display values unless they ask for
// linear.
void to_shader_colors(Picture& picture, ColorSpace color_space);
void from_shader_colors(Picture& picture, ColorSpace color_space);

}  // namespace tintype
