#pragma once
#include "geometry/projection.glsl"
#include "geometry/waves.glsl"
#include "materials/maps.glsl"

uniform float u_displacement_scale;

// `uv` is where to read the height.
void displace(inout Vertex v, vec2 uv) {
    v.base_position = v.position;
#ifdef HAS_DISPLACEMENT_MAP
#ifdef PROJECTION
    uv = projected_uv(v.local_position, v.local_normal);
#endif
    v.position += v.extrusion * (u_displacement_scale * displacement_map_at(uv, 0.0).r);
#endif
#ifdef WAVES
    vec3 normal;
    v.position += wave_offset(v.position, 6.0 * pixel_size_at(v.position), normal);
#endif
}
