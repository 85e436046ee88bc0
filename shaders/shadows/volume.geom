// Shadow volumes for depth-fail counting: Everitt and Kilgard, "Practical and Robust Stenciled Shadow Volumes", 2002.
// Every triangle casts a closed volume, whichever way it faces, so open meshes work. Where a neighbour's volume lies on
// the other side of a shared wall, the two walls cancel, and both are left out.
#include "view.glsl"

layout(triangles_adjacency) in;
layout(triangle_strip, max_vertices = 18) out;

uniform vec4 u_light;  // Its position, or with w = 0 the direction toward it.
uniform float u_gap;   // Metres between a surface and the start of its volume.

vec3 from_light(vec3 point) { return safe_normalize(point * u_light.w - u_light.xyz); }

void emit(vec3 point, bool at_infinity) {
    precise vec4 clip = u_render_to_clip * (at_infinity ? vec4(from_light(point), 0.0) : vec4(point + from_light(point) * u_gap, 1.0));
    gl_Position = clip;
    EmitVertex();
}

// The same for both triangles of an edge, whichever end they name first.
float side_of_wall(vec3 a, vec3 b, vec3 point) {
    bool swap = a.x != b.x ? a.x > b.x : a.y != b.y ? a.y > b.y : a.z > b.z;
    vec3 first = swap ? b : a, second = swap ? a : b;
    precise float side = dot(cross(safe_normalize(second - first), from_light(first)), safe_normalize(point - first));
    return swap ? -side : side;
}

void main() {
    vec3 p[6];
    for (int i = 0; i < 6; ++i) p[i] = gl_in[i].gl_Position.xyz;
    bool faces_light = side_of_wall(p[0], p[2], p[4]) > 0.0;
    for (int i = 0; i < 6; i += 2) {
        vec3 a = p[i], b = p[(i + 2) % 6];
        bool neighbour_agrees = side_of_wall(a, b, p[i + 1]) * side_of_wall(a, b, p[(i + 4) % 6]) < 0.0;
        if (neighbour_agrees && abs(side_of_wall(a, b, p[i + 1])) > 1e-3 && abs(side_of_wall(a, b, p[(i + 4) % 6])) > 1e-3) continue;
        for (int k = 0; k < 4; ++k) emit((k < 2) == faces_light ? a : b, k % 2 == 1);
        EndPrimitive();
    }
    for (int k = 0; k < 3; ++k) emit(p[faces_light ? 2 * k : 4 - 2 * k], false);
    EndPrimitive();
    if (u_light.w == 0.0) return;  // A directional light's volumes close in a point.
    for (int k = 0; k < 3; ++k) emit(p[faces_light ? 4 - 2 * k : 2 * k], true);
}
