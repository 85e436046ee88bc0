#include "effects/common.glsl"
#include "lib/noise.glsl"

uniform vec3 u_heat;  // The largest shift and a ripple's size, as shares of the height; and the time.

void main() {
    vec2 position = (gl_FragCoord.xy + u_corner) / (u_height * u_heat.y);
    vec3 air = vec3(position.x, 1.5 * (position.y - 2.0 * u_heat.z), 0.7 * u_heat.z + 0.3);
    vec2 shift = clamp(1.5 * vec2(gradient_noise(air), gradient_noise(air + 17.5)), -1.0, 1.0) * sqrt(0.5);
    o_color = read(u_image, gl_FragCoord.xy + shift * u_heat.x * u_height);
}
