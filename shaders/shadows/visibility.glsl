#pragma once
// Defines visibility(), the share of a light that reaches a surface, for every kind of shadow. It reads the records
// that render/shadows/light_shadows.cpp writes.
#include "lib/table.glsl"
#include "materials/surface.glsl"
#include "view.glsl"

// A CPU driver reads the records of a single shadow fastest from uniforms, at constant indices.
#ifdef SHADOW_RECORDS
uniform vec4 u_shadow_records[SHADOW_RECORDS];
#define shadow_record(i) u_shadow_records[i]
#else
uniform sampler2D u_shadow_records;
#define shadow_record(i) table_entry(u_shadow_records, i)
#endif
uniform sampler2DArray u_shadow_maps;   // Larger is nearer to the light.
uniform sampler2DArray u_shadow_masks;  // One for each light whose shadows were drawn into this view.
uniform float u_position_error;         // The rounding error of positions, in metres.

const float SINGLE_MAP = 1.0, CUBE_MAP = 2.0, CASCADES = 3.0, PARABOLOIDS = 4.0;
const int MAP_RECORDS = 5;

struct ShadowMap {
    mat4 matrix;
    float layer;  // -1 if nothing casts a shadow there.
    float texel;  // A texel's width in metres. For a point or spot light, at a distance of 1.
    bool paraboloid;
};

// (u, v, depth, distance or 1).
vec4 shadow_coord(ShadowMap map, vec3 position) {
    vec4 p = map.matrix * vec4(position, 1.0);
#ifdef SHADOW_PARABOLOIDS
    // Brabec et al., "Shadow Mapping for Hemispherical and Omnidirectional Light Sources", 2002.
    float away = length(p.xyz);
    if (map.paraboloid) return vec4(0.5 + PARABOLOID_RIM * p.xy / (away + p.z), 1.0 / away, away);
#endif
    return vec4(p.xyz / p.w, p.w);
}

// 1 for each of the 2x2 texels at `coord` that is lit. `depth` is the receiver's depth at the first of them.
vec4 lit_texels(vec3 coord, float depth, vec2 slope) {
    return step(textureGather(u_shadow_maps, coord), max(depth + vec4(slope.y, slope.x + slope.y, slope.x, 0.0), 0.0));
}

// Percentage-closer filtering. Each of 4x4 texels is compared with the receiver's own plane at that texel, so a flat
// surface needs no bias (Isidoro, "Shadow Mapping: GPU-based Tips and Techniques", 2006). The weights make a tent three
// texels wide.
float filtered_visibility(ShadowMap map, Surface s, vec3 to_light) {
    float texel = map.texel * abs(shadow_coord(map, s.position).w);
    float grazing = 1.0 - saturate(dot(s.face_normal, to_light));
    float lift = (map.paraboloid ? 1.2 : 0.4) * texel + u_position_error + 1e-6 * max_component(abs(s.position)) + 6.0 * s.terminator_offset * grazing * grazing;
    vec3 position = s.position + s.face_normal * lift;
    vec3 along = perpendicular(s.face_normal) * (4.0 * texel + 100.0 * u_position_error);
    vec4 coord = shadow_coord(map, position);
    vec3 plane = cross(safe_normalize(shadow_coord(map, position + along).xyz - coord.xyz), safe_normalize(shadow_coord(map, position + cross(s.face_normal, along)).xyz - coord.xyz));

    float side = float(textureSize(u_shadow_maps, 0).x);
    vec2 slope = -plane.xy / (side * (abs(plane.z) < 1e-9 ? 1e-9 : plane.z));  // Depth for each texel.
    float depth = coord.z * (1.0 + 2e-6) + (abs(slope.x) + abs(slope.y)) / 32.0;
    vec2 corner = floor(coord.xy * side - 0.5), f = coord.xy * side - 0.5 - corner;
    float share = 0.0;
    for (int i = 0; i < 4; ++i) {
        vec2 block = vec2(i & 1, i >> 1);
        vec4 open = lit_texels(vec3((corner + 2.0 * block) / side, map.layer), depth + dot(slope, 2.0 * block - 1.0 - f), slope);
        vec2 first = mix(1.0 - f, 1.0 + f, block), second = mix(2.0 - f, f, block);
        share += dot(open, vec4(first.x * second.y, second.x * second.y, second.x * first.y, first.x * first.y)) / 16.0;
    }
    return map.layer < 0.0 || coord.w <= 0.0 ? 1.0 : share;
}

float visibility(int record, Surface s, vec3 to_light) {
#ifdef DIFFUSE_TRANSMISSION
    // Light from behind is shadowed as on the other side.
    if (dot(s.normal, to_light) < 0.0) {
        s.normal = -s.normal;
        s.face_normal = -s.face_normal;
    }
#endif
#ifdef SHADOW_RECORDS
    record = 0;
#endif
    vec4 kind = shadow_record(record);  // The layout of its maps, their number, and its mask's layer.
    float visible = 1.0;
#ifdef SHADOW_MAPS
    vec4 centre = shadow_record(record + 1);  // The light's position. For cascades, the camera's, and the first split.
    vec3 offset = s.position - centre.xyz, size = abs(offset);
    float index = 0.0;
#ifdef SHADOW_CUBES
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    if (kind.x == CUBE_MAP) index = float(2 * axis) + step(offset[axis], 0.0);
#endif
#ifdef SHADOW_CASCADES
    if (kind.x == CASCADES) index = clamp(ceil(log2(length(offset) / centre.w) * kind.w), 0.0, kind.y - 1.0);
#endif
#ifdef SHADOW_PARABOLOIDS
    if (kind.x == PARABOLOIDS) index = step(offset.y, 0.0);
#endif
    int first = record + 4 + MAP_RECORDS * int(index);
    vec4 extra = shadow_record(first + 4);
    mat4 matrix = mat4(shadow_record(first), shadow_record(first + 1),
                       shadow_record(first + 2), shadow_record(first + 3));
    visible = filtered_visibility(ShadowMap(matrix, extra.x, extra.y, kind.x == PARABOLOIDS), s, to_light);
#endif
#ifdef SHADOW_MASKS
    // A planar or blob shadow's mask applies only on the ground's plane.
    float height = abs(dot(shadow_record(record + 2), vec4(s.position, 1.0)));
    if (kind.z >= 0.0 && height <= shadow_record(record + 3).x)
        visible *= texelFetch(u_shadow_masks, ivec3(gl_FragCoord.xy, kind.z), 0).r;
#endif
    return s.terminator_offset < 0.0 ? 1.0 : visible;
}
