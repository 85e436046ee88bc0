#include "lighting/shade.glsl"

out vec4 o_light;

void write_output(Surface s) {
    s.color = vec3(0.0);  // No light bounces.
    o_light = vec4(shade(s, s.position), 1.0);
}
