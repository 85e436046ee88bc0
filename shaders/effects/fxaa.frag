// Lottes, "FXAA", 2009: finds an edge, follows it to both ends, and blends across it by the pixel's position along it.
#include "effects/common.glsl"

// Alpha counts too, so that an outline against a transparent background is an edge.
float luma(vec2 pixel) {
    vec4 color = read(u_image, pixel);
    return sqrt(saturate(dot(color.rgb, vec3(0.299, 0.587, 0.114)))) + 0.5 * color.a;
}

// The distance to the edge's end, and how the luma differs there.
vec2 edge_end(vec2 start, vec2 along, vec2 across, float level, float step_height) {
    vec2 found = vec2(0.0);
    for (int i = 1; i <= 24 && abs(found.y) < 0.25 * step_height; ++i)
        found = vec2(i, 0.5 * (luma(start + along * i) + luma(start + along * i + across)) - level);
    return found;
}

void main() {
    vec2 pixel = gl_FragCoord.xy;
    mat3 l;
    for (int i = 0; i < 9; ++i) l[i % 3][i / 3] = luma(pixel + vec2(i % 3, i / 3) - 1.0);
    float highest = max(max_component(l[1]), max(l[0].y, l[2].y)), lowest = -max(max_component(-l[1]), max(-l[0].y, -l[2].y));
    o_color = read(u_image, pixel);
    if (highest - lowest < 0.05) return;

    const vec3 BEND = vec3(1.0, -2.0, 1.0), WEIGHT = vec3(1.0, 2.0, 1.0);
    bool level = dot(abs(BEND * l), WEIGHT) >= dot(abs(l * BEND), WEIGHT);
    vec2 sides = level ? l[1].xz : vec2(l[0].y, l[2].y);
    bool toward_first = abs(sides.x - l[1].y) >= abs(sides.y - l[1].y);
    float other = toward_first ? sides.x : sides.y;
    vec2 along = level ? vec2(1.0, 0.0) : vec2(0.0, 1.0), across = along.yx * (toward_first ? -1.0 : 1.0);

    float middle = 0.5 * (other + l[1].y), step_height = abs(other - l[1].y);
    vec2 ahead = edge_end(pixel, along, across, middle, step_height), behind = edge_end(pixel, -along, across, middle, step_height);
    vec2 nearer = ahead.x < behind.x ? ahead : behind;
    bool steps_toward_us = (nearer.y < 0.0) != (l[1].y < middle) && abs(nearer.y) >= 0.25 * step_height;
    float share = steps_toward_us ? 0.5 - (nearer.x - 0.5) / (ahead.x + behind.x - 1.0) : 0.0;
    o_color = mix(o_color, read(u_image, pixel + across), share);
}
