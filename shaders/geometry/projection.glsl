#pragma once
// Texture coordinates that are made from positions.
#include "lib/equirect.glsl"

uniform vec4 u_projection_box;  // The middle of the mesh's box, and 1 / its longest side.
uniform vec3 u_thinnest_axis;

// Box mapping, as on the faces of the `box` mesh: it projects along the axis that is closest to `facing`.
vec2 side_uv(vec3 local_position, vec3 facing) {
    vec3 p = (local_position - u_projection_box.xyz) * u_projection_box.w;
    vec3 size = abs(facing);
    if (size.z >= max(size.x, size.y)) return vec2(facing.z < 0.0 ? -p.x : p.x, p.y) + 0.5;
    return (size.x >= size.y ? vec2(facing.x < 0.0 ? p.z : -p.z, p.y) : vec2(p.x, facing.y < 0.0 ? p.z : -p.z)) + 0.5;
}

vec2 projected_uv(vec3 local_position, vec3 local_normal) {
#if defined(PROJECTION_PLANAR)
    return side_uv(local_position, u_thinnest_axis);
#elif defined(PROJECTION_SPHERICAL)
    vec3 p = local_position - u_projection_box.xyz;
    vec2 uv = vec2(0.5 + 0.5 * half_turns(p.x, p.z), half_turns(length(p.xz), -p.y));
#ifdef STAGE_FRAGMENT
    // At the seam, take the u that does not jump: Tarini, "Cylindrical and Toroidal Parameterizations Without Vertex
    // Seams", 2012.
    float around = uv.x < 0.5 ? uv.x + 1.0 : uv.x;
    if (fwidth(around) < fwidth(uv.x) - 0.25) uv.x = around;
#endif
    return uv;
#else
    return side_uv(local_position, local_normal);
#endif
}
