#pragma once
// Loads a triangle in a geometry shader, with the object's `cull`, `morph` and `explode` applied in their order.
#include "geometry/cull.glsl"
#include "geometry/write_vertex.glsl"
#include "globals.glsl"

layout(triangles) in;
in Varyings { VERTEX_VARYINGS } stage_in[];

uniform float u_handedness;

void cull(vec4 plane, vec4 range) {
    g_kept = g_kept && !is_culled_by(plane, range, (g_corners[0].position + g_corners[1].position + g_corners[2].position) / 3.0);
}

// `settings` holds the amount and the radius.
void morph(vec2 settings) {
    for (int i = 0; i < 3; ++i) {
        vec3 outward = safe_normalize(g_corners[i].position - g_corners[i].mesh_centre);
        g_corners[i].position = mix(g_corners[i].position, g_corners[i].mesh_centre + outward * settings.y, settings.x);
        g_corners[i].normal = safe_normalize(mix(g_corners[i].normal, outward, settings.x));
    }
}

void explode(float metres) {
    vec3 normal = safe_normalize(cross(safe_normalize(g_corners[1].position - g_corners[0].position), safe_normalize(g_corners[2].position - g_corners[0].position)));
    for (int i = 0; i < 3; ++i) g_corners[i].position += normal * (metres * u_handedness);
}

bool load_triangle() {
    for (int i = 0; i < 3; ++i) g_corners[i] = LOAD_VERTEX(stage_in[i]);
#include "generated/reshape_steps"
    return g_kept;
}
