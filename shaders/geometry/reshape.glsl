#pragma once
// Loads a triangle in a geometry shader, with the object's `cull`, `morph` and `explode` applied in their order.
#include "geometry/pass_on.glsl"

layout(triangles) in;
in Varyings { VERTEX_VARYINGS } previous[];

uniform float u_handedness;
uniform vec3 u_mesh_middle;

Vertex g_corners[3];
bool g_kept = true;

// `range` holds the least and the greatest distance from the camera.
void cull(vec4 plane, vec4 range) {
    vec3 middle = (g_corners[0].position + g_corners[1].position + g_corners[2].position) / 3.0;
    float away = distance(middle, u_detail_eye);
    g_kept = g_kept && dot(plane, vec4(middle, 1.0)) <= 0.0 && away >= range.x && away < range.y;
}

// `settings` holds the amount and the radius.
void morph(vec4 settings, vec4 unused) {
    for (int i = 0; i < 3; ++i) {
        vec3 outward = unit(g_corners[i].position - u_mesh_middle);
        g_corners[i].position = mix(g_corners[i].position, u_mesh_middle + outward * settings.y, settings.x);
        g_corners[i].normal = unit(mix(g_corners[i].normal, outward, settings.x));
    }
}

void explode(vec4 settings, vec4 unused) {
    vec3 normal = unit(cross(unit(g_corners[1].position - g_corners[0].position), unit(g_corners[2].position - g_corners[0].position)));
    for (int i = 0; i < 3; ++i) g_corners[i].position += normal * (settings.x * u_handedness);
}

#include "generated/reshape_uniforms"

bool load_triangle() {
    for (int i = 0; i < 3; ++i) g_corners[i] = LOAD_VERTEX(previous[i]);
#include "generated/reshape_steps"
    return g_kept;
}
