// Ground-truth ambient occlusion: the cosine-weighted share of the hemisphere that lies above the horizons in the depth
// image. Jimenez et al., "Practical Real-Time Strategies for Accurate Indirect Occlusion", 2016. Each pixel of a 4x4
// block samples other directions.
#include "effects/common.glsl"

uniform mat3 u_world_to_eye;
uniform vec2 u_radius;  // x in metres, or else y in pixels.

const int SLICES = 3, STEPS = 8;

// The cosine of the angle between the direction to the eye and the highest occluder along `direction`.
float horizon(vec3 point, vec3 to_eye, vec2 direction, float radius, float jitter, float lowest) {
    float highest = lowest;
    for (int i = 0; i < STEPS; ++i) {
        vec2 pixel = floor(gl_FragCoord.xy + direction * square((i + jitter) / STEPS) + normalize(direction) * 1.5) + 0.5;
        float depth = read(u_normal_depth, pixel).w;
        vec3 offset = eye_position(pixel, depth) - point;
        bool is_seen = depth > 0.0 && pixel == clamp(pixel, vec2(0.0), vec2(textureSize(u_normal_depth, 0)));
        if (is_seen) highest = max(highest, mix(dot(safe_normalize(offset), to_eye) - 0.06, lowest, smoothstep(0.7, 1.0, length(offset) / radius)));
    }
    return highest;
}

void main() {
    vec4 surface = read(u_normal_depth, gl_FragCoord.xy);
    vec3 point = eye_position(gl_FragCoord.xy, surface.w), normal = u_world_to_eye * surface.xyz;
    vec3 to_eye = safe_normalize(mix(vec3(0.0, 0.0, 1.0), -point, u_perspective));
    float pixel_size = u_window.y * mix(1.0, surface.w, u_perspective);
    float radius = u_radius.x + u_radius.y * pixel_size;
    ivec2 block = ivec2(gl_FragCoord.xy + u_corner) & 3;

    float open = 0.0, whole = 0.0;
    for (int slice = 0; slice < SLICES; ++slice) {
        float angle = PI * (slice + (4 * ((block.x + block.y) & 3) + block.x) / 16.0) / SLICES;
        vec3 direction = vec3(cos(angle), sin(angle), 0.0);
        vec3 across = safe_normalize(direction - to_eye * dot(direction, to_eye));
        vec2 flat_normal = vec2(dot(normal, across), max(dot(normal, to_eye), 1e-3));
        float tilt = atan(flat_normal.x, flat_normal.y);
        for (float side = -1.0; side <= 1.0; side += 2.0) {
            float lowest = -side * sin(tilt);
            float found = horizon(point, to_eye, side * direction.xy * min(radius / pixel_size, 0.25 * u_height), radius, (((block.y - block.x) & 3) + 0.5) / 4.0, lowest);
            vec2 edges = side * acos(clamp(vec2(found, lowest), -1.0, 1.0));
            vec2 arcs = length(flat_normal) * (cos(tilt) + 2.0 * edges * sin(tilt) - cos(2.0 * edges - tilt));
            open += arcs.x;
            whole += arcs.y;
        }
    }
    o_color = vec4(surface.w > 0.0 ? saturate(open / whole) : 1.0);
}
