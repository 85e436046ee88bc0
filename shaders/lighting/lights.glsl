#pragma once
// The lights, as render/lighting/lights.cpp packs them. One formula serves directional, point and spot lights.
#include "lib/math.glsl"
#include "lib/table.glsl"

// A CPU driver reads a few lights fastest from uniforms, in a loop that it can unroll.
#ifdef LIGHT_COUNT
uniform vec4 u_lights[LIGHT_COUNT > 0 ? 4 * LIGHT_COUNT : 1];
#define light_record(i) u_lights[i]
#else
uniform sampler2D u_lights;
uniform ivec2 u_light_counts;
#define light_record(i) table_entry(u_lights, i)
#define LIGHT_COUNT u_light_counts.x
#define SHADOWED_COUNT u_light_counts.y
#endif

struct LightSample {
    vec3 to_light;
    vec3 light;
    vec2 shadow;     // Where its shadow's records start: x for opaque surfaces, y for all others.
    float size;      // Its angular size, as a GGX alpha.
    float occluded;  // 1 for the environment's sun, which is occluded as the environment is.
};

// The light that arrives at `position`. For a directional light, `light_position` has w = 0 and points toward it.
// `color` has w = 1 / range^2. A spot's fade is dot(cone, (to_light, 1)). The falloffs are those of
// KHR_lights_punctual.
LightSample sample_light(vec3 position, vec4 light_position, vec4 color, vec4 cone, vec4 extra) {
    vec3 offset = light_position.xyz - position * light_position.w;
    float squared = max(dot(offset, offset), 1e-30);
    vec3 to_light = offset * inversesqrt(squared);
    float fade = saturate(1.0 - square(squared * color.w)) * square(saturate(dot(cone, vec4(to_light, 1.0))));
    return LightSample(to_light, color.rgb * (fade / squared), extra.xy, extra.z, extra.w);
}

LightSample sample_listed_light(int i, vec3 position) {
    return sample_light(position, light_record(4 * i), light_record(4 * i + 1), light_record(4 * i + 2), light_record(4 * i + 3));
}

#ifdef LIGHT_GRID
// Lights with a range are listed in the cells of a grid that they reach. The grid is in world space, so every view shares it.
uniform sampler2D u_ranged_lights;
uniform sampler2D u_light_grid;  // Where each cell's list starts, and then the lists.
uniform vec3 u_grid_corner;
uniform vec3 u_grid_scale;
uniform ivec3 u_grid_size;

ivec2 lights_near(vec3 position) {
    vec3 in_grid = (position - u_grid_corner) * u_grid_scale;
    if (in_grid != clamp(in_grid, vec3(0.0), vec3(u_grid_size))) return ivec2(0);
    ivec3 cell = min(ivec3(in_grid), u_grid_size - 1);
    int index = cell.x + u_grid_size.x * (cell.y + u_grid_size.y * cell.z);
    return ivec2(table_entry(u_light_grid, index).r, table_entry(u_light_grid, index + 1).r);
}

LightSample sample_ranged_light(int entry, vec3 position) {
    int first = 4 * int(table_entry(u_light_grid, entry).r);
#ifdef RANGED_SPOTS
    vec4 cone = table_entry(u_ranged_lights, first + 2);
#else
    vec4 cone = vec4(0.0, 0.0, 0.0, 1.0);
#endif
    return sample_light(position, vec4(table_entry(u_ranged_lights, first).xyz, 1.0), table_entry(u_ranged_lights, first + 1), cone, vec4(0.0));
}
#endif

#ifdef AREA_LIGHTS
uniform sampler2D u_area_lights;
uniform int u_area_light_count;

struct AreaLight {
    vec3 corner;
    mat2x3 edges;
    vec3 light;  // Its intensity per square metre.
    vec2 shadow;
};

AreaLight area_light(int i) {
    vec4 corner = table_entry(u_area_lights, 4 * i), width = table_entry(u_area_lights, 4 * i + 1);
    return AreaLight(corner.xyz, mat2x3(width.xyz, table_entry(u_area_lights, 4 * i + 2).xyz), table_entry(u_area_lights, 4 * i + 3).rgb,
                     vec2(corner.w, width.w));
}

// One cell of the rectangle, as a disc of the same solid angle. That angle is from Van Oosterom and Strackee, "The Solid
// Angle of a Plane Triangle", 1983.
LightSample sample_area_light(AreaLight area, int cell, vec3 position) {
    mat2x3 edges = area.edges / AREA_LIGHTS;
    vec3 first = area.corner - position + edges * vec2(cell % AREA_LIGHTS, cell / AREA_LIGHTS);
    mat4x3 rays = mat4x3(first, first + edges[0], first + edges[0] + edges[1], first + edges[1]);
    vec4 scales;
    for (int k = 0; k < 4; ++k) {
        scales[k] = inversesqrt(max(dot(rays[k], rays[k]), 1e-30));
        rays[k] *= scales[k];
    }
    vec2 sines = max(-dot(first, cross(edges[0], edges[1])), 0.0) * scales.x * scales.z * scales.yw;
    vec2 cosines = 1.0 + dot(rays[0], rays[2]) + vec2(dot(rays[1], rays[0] + rays[2]), dot(rays[3], rays[0] + rays[2]));
    // The sum of the two triangles' half angles. Drivers' atan is coarse for small ones.
    float sine = dot(sines, cosines.yx), cosine = cosines.x * cosines.y - sines.x * sines.y;
    float solid_angle = 2.0 * (sine < 0.01 * cosine ? sine / cosine : atan(sine, cosine));
    return LightSample(safe_normalize(rays * vec4(1.0)), area.light * (solid_angle * (1.0 - solid_angle / (4.0 * PI))), area.shadow,
                       0.4 * sqrt(solid_angle), 0.0);
}
#endif
