// Each pixel gathers the neighbours whose circles of confusion cover it, weighted by 1 / their area. What lies nearer covers
// what lies behind: Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014.
#include "effects/common.glsl"

uniform vec2 u_circle_of_confusion;  // The signed radius is x + y / depth; it is negative in front of the focus.
uniform float u_largest_radius;
uniform int u_taps;

float signed_radius(vec2 pixel) {
    float depth = read(u_normal_depth, pixel).w;
    return clamp(u_circle_of_confusion.x + (depth > 0.0 ? u_circle_of_confusion.y / depth : 0.0), -u_largest_radius, u_largest_radius);
}

void main() {
    float own = signed_radius(gl_FragCoord.xy);
    float tap_area = square(u_largest_radius + 0.5) / u_taps;  // Like the other areas here, it is divided by pi.
    vec4 front = vec4(0.0), level = read(u_image, gl_FragCoord.xy) * 1e-4;
    float front_weight = 0.0, level_weight = 1e-4;
    for (int i = 0; i < u_taps; ++i) {
        vec2 offset = spiral(i, u_taps, 0.0) * (u_largest_radius + 0.5);
        vec2 pixel = floor(gl_FragCoord.xy + offset) + 0.5;
        float other = signed_radius(pixel);
        float in_front = smoothstep(1.0, 2.0, own - other);
        // What lies behind shows only within this pixel's own circle, through the blurred rim of its surface.
        float radius = max(abs(min(other, own)), 0.5);
        float weight = saturate(radius - distance(pixel, gl_FragCoord.xy) + 0.5) * tap_area / (radius * radius);
        vec4 color = read(u_image, pixel) * weight;
        front += color * in_front;
        front_weight += weight * in_front;
        level += color * (1.0 - in_front);
        level_weight += weight * (1.0 - in_front);
    }
    o_color = front / max(front_weight, 1.0) + level / level_weight * (1.0 - saturate(front_weight));
}
