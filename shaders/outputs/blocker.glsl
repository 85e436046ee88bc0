// For the sky's shadow maps, which keep the square root of the colour beside the depth, for the light that bounces.
#include "outputs/shadow.glsl"
