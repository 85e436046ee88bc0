// Weighted taps along a line, from an image that may be larger or smaller than the target. Enlarging reads it through a
// cubic B-spline, since bilinear kinks would show.
#include "effects/common.glsl"

uniform vec3 u_taps[32];  // Offsets and weights.
uniform int u_tap_count;
uniform float u_scale;  // Source pixels for each of the target's.

vec4 read_smooth(vec2 pixel) {
    vec2 t = fract(pixel - 0.5), s = 1.0 - t;
    vec2 low = (s * s * s + 4.0 - 6.0 * t * t + 3.0 * t * t * t) / 6.0;
    vec2 first = pixel - t - s * s * s / (6.0 * low), second = pixel + s + t * t * t / (6.0 * (1.0 - low));
    return mix(mix(read(u_image, second), read(u_image, vec2(first.x, second.y)), low.x),
               mix(read(u_image, vec2(second.x, first.y)), read(u_image, first), low.x), low.y);
}

void main() {
#ifdef ENLARGE
    o_color = read_smooth(gl_FragCoord.xy * u_scale);
#else
    o_color = vec4(0.0);
    for (int i = 0; i < u_tap_count; ++i) o_color += u_taps[i].z * read(u_image, gl_FragCoord.xy * u_scale + u_taps[i].xy);
#endif
}
