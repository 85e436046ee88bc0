#pragma once
// Bump mapping and parallax occlusion mapping, which move no vertex.
#include "globals.glsl"
#include "materials/maps.glsl"

uniform float u_bump_height;
uniform float u_displacement_scale;
uniform float u_parallax_depth;

// The gradients of u and v along the surface, per metre: Schueler, "Normal Mapping Without Precomputed Tangents", 2006.
mat2x3 uv_gradients(vec3 position, vec2 uv, vec3 normal) {
    vec3 across = dFdx(position), up = dFdy(position);
    float size = max(length(across) + length(up), 1e-30);
    across /= size;
    up /= size;
    vec3 from_across = cross(up, normal), from_up = cross(normal, across);
    float area = dot(across, from_across);
    float scale = abs(area) > 1e-9 ? 1.0 / (area * size) : 0.0;
    return mat2x3(from_across * dFdx(uv.x) + from_up * dFdy(uv.x), from_across * dFdx(uv.y) + from_up * dFdy(uv.y)) * scale;
}

// The slope of a height map along u and v, by central differences over a texel or the pixel, whichever is larger.
#define HEIGHT_STEP(map, width) max(map##_texel(), 0.5 * width)
#define HEIGHT_SLOPE(map, uv, width) (vec2( \
    map##_at(uv + vec2(HEIGHT_STEP(map, width).x, 0.0), width).r - map##_at(uv - vec2(HEIGHT_STEP(map, width).x, 0.0), width).r, \
    map##_at(uv + vec2(0.0, HEIGHT_STEP(map, width).y), width).r - map##_at(uv - vec2(0.0, HEIGHT_STEP(map, width).y), width).r) / \
    (2.0 * HEIGHT_STEP(map, width)))

// Metres of rise for each unit of u and v.
vec2 relief_slope(vec2 uv, float width) {
    vec2 slope = vec2(0.0);
#ifdef HAS_BUMP_MAP
    slope += u_bump_height * HEIGHT_SLOPE(bump_map, uv, width);
#endif
#ifdef HAS_DISPLACEMENT_MAP
    slope += u_displacement_scale * HEIGHT_SLOPE(displacement_map, uv, width);
#endif
#if defined(HAS_PARALLAX_MAP) && !defined(HAS_NORMAL_MAP) && !defined(HAS_BUMP_MAP)
    slope += u_parallax_depth * HEIGHT_SLOPE(parallax_map, uv, width);
#endif
    return slope;
}

#ifdef HAS_PARALLAX_MAP
// Tatarchuk, "Practical Parallax Occlusion Mapping", 2006. Depths run from 0 at the surface to 1.

float relief_depth(vec2 uv) { return 1.0 - parallax_map_at(uv, g_relief.width).r; }

// How far the coordinates move while a ray along `direction` rises through the whole relief.
vec2 relief_shift(vec3 direction) {
    return direction * g_relief.gradients * (u_parallax_depth / max(dot(direction, g_relief.normal), 0.02));
}

void march_relief(vec3 to_eye) {
    const int STEPS = 48;
    vec2 shift = relief_shift(to_eye);
    float depth = 0.0, clearance = relief_depth(g_relief.uv);
    for (int i = 0; i < STEPS && clearance > 0.0; ++i) {
        float next = depth + 1.0 / STEPS;
        float next_clearance = relief_depth(g_relief.uv - shift * next) - next;
        depth = next_clearance < 0.0 ? mix(depth, next, clearance / (clearance - next_clearance)) : next;
        clearance = next_clearance;
    }
    g_relief.uv -= shift * depth;
    g_relief.depth = depth;
}

#ifdef RELIEF_SHADOWS
float relief_visibility(vec3 to_light) {
    const int STEPS = 16;
    vec2 shift = relief_shift(to_light);
    float blocked = 0.0;
    for (int i = 1; i <= STEPS; ++i) {
        float rise = g_relief.depth * i / STEPS;
        blocked = max(blocked, g_relief.depth - rise - relief_depth(g_relief.uv + shift * rise));
    }
    return 1.0 - smoothstep(0.01, 0.08, blocked);
}
#endif
#endif
