#include "lighting/shade.glsl"

out vec4 o_light;

void write_output(Surface s) {
    o_light = vec4(shade(s, s.position), 1.0);
}
