// Converts to display values and back, so that a user's program blends as it does in an ordinary window. The background
// colour is not in the image yet, so it is added for the blend and removed again.
#include "lib/color.glsl"

uniform sampler2D u_image;
uniform vec4 u_background;  // Alpha is 0 unless it is a colour.
out vec4 o_color;

void main() {
    vec4 pixel = texelFetch(u_image, ivec2(gl_FragCoord.xy), 0);
    vec3 behind = (1.0 - pixel.a) * u_background.rgb;
    float cover = u_background.a > 0.0 || pixel.a <= 0.0 ? 1.0 : pixel.a;
#ifdef TO_DISPLAY
    o_color = vec4(linear_to_srgb(max(pixel.rgb + behind, 0.0) / cover) * cover, pixel.a);
#else
    vec3 seen = srgb_to_linear(max(pixel.rgb, 0.0) / cover) * cover;
    o_color = any(lessThan(seen, behind - 1e-4)) ? vec4(seen, 1.0) : vec4(max(seen - behind, 0.0), pixel.a);
#endif
}
