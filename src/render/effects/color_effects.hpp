#pragma once

#include "render/picture.hpp"
#include "scene/effect.hpp"

// Effects that look at one pixel alone. They run on the CPU: compiling a program would take longer than they do.
namespace tintype {

void apply_effect(const Tonemap& tonemap, Picture& picture);
void apply_effect(const Grayscale& grayscale, Picture& picture);

}  // namespace tintype
