// Blurs the ambient visibility over the nearby pixels of the same surface, and darkens the image by it.
#include "effects/common.glsl"

uniform sampler2D u_visibility;
uniform float u_strength;

void main() {
    vec4 own = read(u_normal_depth, gl_FragCoord.xy);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 25; ++i) {
        vec2 offset = vec2(i % 5, i / 5) - 2.0;
        vec4 other = read(u_normal_depth, gl_FragCoord.xy + offset);
        float weight = (abs(offset.x) < 2.0 ? 1.0 : 0.5) * (abs(offset.y) < 2.0 ? 1.0 : 0.5) *
                       smoothstep(0.7, 0.95, dot(own.xyz, other.xyz)) * step(abs(other.w - own.w), 0.1 * own.w);
        sum += vec2(read(u_visibility, gl_FragCoord.xy + offset).r, 1.0) * weight;
    }
    o_color = read(u_image, gl_FragCoord.xy);
    if (own.w > 0.0) o_color.rgb *= pow(max(sum.x / sum.y, 1e-6), u_strength);
}
