#pragma once
// Loads a triangle in a geometry shader, with the object's `cull`, `morph` and `explode` applied in their order.
#include "geometry/cull.glsl"
#include "geometry/pass_on.glsl"

layout(triangles) in;
in Varyings { VERTEX_VARYINGS } previous[];

uniform float u_handedness;

Vertex g_corners[3];
bool g_kept = true;

void cull(vec4 plane, vec4 range) {
    g_kept = g_kept && !is_culled_by(plane, range, (g_corners[0].position + g_corners[1].position + g_corners[2].position) / 3.0);
}

// `settings` holds the amount and the radius.
void morph(vec2 settings) {
    for (int i = 0; i < 3; ++i) {
        vec3 outward = unit(g_corners[i].position - g_corners[i].middle);
        g_corners[i].position = mix(g_corners[i].position, g_corners[i].middle + outward * settings.y, settings.x);
        g_corners[i].normal = unit(mix(g_corners[i].normal, outward, settings.x));
    }
}

void explode(float metres) {
    vec3 normal = unit(cross(unit(g_corners[1].position - g_corners[0].position), unit(g_corners[2].position - g_corners[0].position)));
    for (int i = 0; i < 3; ++i) g_corners[i].position += normal * (metres * u_handedness);
}

bool load_triangle() {
    for (int i = 0; i < 3; ++i) g_corners[i] = LOAD_VERTEX(previous[i]);
#include "generated/reshape_steps"
    return g_kept;
}
