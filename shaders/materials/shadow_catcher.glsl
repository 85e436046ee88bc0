// Black, with the share of light that shadows take away as its alpha.
#include "materials/white_diffuse.glsl"
#define CATCHES_SHADOWS
