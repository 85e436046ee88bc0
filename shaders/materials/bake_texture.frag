// Renders a procedural or transformed texture into plain texels, for users' samplers.
#define INTERPOLATION
#include "lib/color.glsl"
#include "materials/maps.glsl"

in vec2 v_uv;
out vec4 o_color;

void main() {
    o_color = source_map_at(v_uv, dFdx(v_uv.x));
#ifdef ENCODE
    o_color.rgb = linear_to_srgb(o_color.rgb);
#endif
}
