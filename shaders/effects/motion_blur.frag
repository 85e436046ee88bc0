// Gathers along the strongest motion nearby: McGuire et al., "A Reconstruction Filter for Plausible Motion Blur", 2012,
// with Jimenez's weights (2014).
#include "effects/common.glsl"

uniform sampler2D u_motion;     // Half of each pixel's motion, and its depth.
uniform sampler2D u_neighbour_max;  // The longest such motion that can reach each block.
uniform float u_block;
uniform int u_taps;

void main() {
    vec2 velocity = texelFetch(u_neighbour_max, ivec2(gl_FragCoord.xy / u_block), 0).xy;
    vec3 own = read(u_motion, gl_FragCoord.xy).xyz;
    float tap_length = 2.0 * length(velocity) / u_taps;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < u_taps; ++i) {
        vec2 offset = velocity * (2.0 * (i + 0.5) / u_taps - 1.0);
        vec3 other = read(u_motion, gl_FragCoord.xy + offset).xyz;
        // The nearer surface's motion decides: either it passes over this pixel, or this pixel's surface uncovers the
        // other.
        float reach = max(length(other.z < own.z ? other.xy : own.xy), 0.5);
        float weight = saturate((reach - length(offset)) / max(tap_length, 1e-3) + 0.5) * tap_length / (2.0 * reach);
        sum += read(u_image, gl_FragCoord.xy + offset) * weight;
        total += weight;
    }
    vec4 still = read(u_image, gl_FragCoord.xy);
    o_color = length(velocity) < 0.5 ? still : sum / max(total, 1.0) + still * (1.0 - saturate(total));
}
