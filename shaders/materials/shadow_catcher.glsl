// Black, with the share of light that shadows take away as its alpha.
#include "materials/matte.glsl"
#define CATCHES_SHADOWS
