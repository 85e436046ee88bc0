// For the sky's shadow maps, which keep the square root of the colour beside the depth, for the light that bounces.
// Alpha is 1 for a front face and 0.5 for a back face.
#include "outputs/shadow.glsl"
