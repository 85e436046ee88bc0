// A shadow catcher is black, and its alpha is the share of light that shadows take away.
#include "materials/white_diffuse.glsl"
#define CATCHES_SHADOWS
