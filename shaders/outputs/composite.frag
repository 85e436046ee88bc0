// Copies a frame of built-in materials into the targets of a user's pass, or only that pass's depth into the frame.
#include "lib/color.glsl"

uniform sampler2D u_image;
uniform sampler2D u_depth;
uniform sampler2D u_depth_before;
uniform ivec2 u_shift;  // From the pixel that is drawn to the texel that is read.
out vec4 o_color;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy) + u_shift;
    gl_FragDepth = texelFetch(u_depth, at, 0).r;
#ifndef DEPTH_ONLY
    o_color = texelFetch(u_image, at, 0);
    if (o_color == vec4(0.0) && gl_FragDepth == texelFetch(u_depth_before, at, 0).r) discard;
#ifdef TO_DISPLAY
    float cover = o_color.a > 0.0 ? o_color.a : 1.0;
    o_color.rgb = linear_to_srgb(clamp(o_color.rgb / cover, 0.0, 1.0)) * cover;
#endif
#endif
}
