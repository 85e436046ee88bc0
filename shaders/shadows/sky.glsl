#pragma once
// Shadows from the environment. Its light is split into cells, each with a shadow map. A sample starts from the exact,
// unshadowed light and takes away what a few of the cells lose, so open surfaces stay free of noise.
#include "lib/noise.glsl"
#include "view.glsl"

uniform sampler2DArray u_sky_maps;
uniform sampler2D u_sky_cells;  // For each direction, the nearest cell's direction and layer.
uniform vec4 u_sky_sphere;      // What the maps cover: its centre and radius.
uniform vec3 u_sky_sizes;       // The reach of the maps' depth, their side in texels, and a cell's angular radius.
uniform vec4 u_sky_taps[2 * SKY_SHADOWS];  // This sample's cells: direction and layer, then light and solid angle / pi.

// Spread evenly over the samples, and shifted at random from pixel to pixel.
vec2 sample_in_disc(int dimension) {
    vec2 shift = random3(ivec3(gl_FragCoord.xy + u_tile_corner, dimension)).xy;
    vec2 point = fract(shift + u_sample_index * vec2(0.7548777, 0.5698403));
    return sqrt(point.x) * vec2(cos(2.0 * PI * point.y), sin(2.0 * PI * point.y));
}

// How far the four texels around `place` lie in front of the receiver's plane. Lengths are in radii of the sphere.
vec4 sky_blockers(vec3 point, vec2 slope, vec2 place, float layer, out vec2 blend) {
    vec2 texel = (0.5 + 0.5 * place) * u_sky_sizes.y - 0.5;
    blend = fract(texel);
    vec4 stored = (2.0 * textureGather(u_sky_maps, vec3((floor(texel) + 1.0) / u_sky_sizes.y, layer)) - 1.0) * u_sky_sizes.x;
    vec2 step = slope * 2.0 / u_sky_sizes.y;
    float first = point.z + dot(slope, place - point.xy) - dot(step, blend);
    return stored - (first + vec4(step.y, step.x + step.y, step.x, 0.0)) - 0.05 * (abs(step.x) + abs(step.y)) - 2e-6 * u_sky_sizes.x;
}

float sky_visibility(vec4 cell, int dimension) {
    mat3 frame = mat3(perpendicular(cell.xyz), cross(cell.xyz, perpendicular(cell.xyz)), cell.xyz);
    vec3 face = g_receiver.face_normal * frame;
    vec3 point = (g_receiver.position - u_sky_sphere.xyz) * frame / u_sky_sphere.w + face * (0.7 / u_sky_sizes.y + 2.0 * g_receiver.sag / u_sky_sphere.w);
    vec2 slope = -face.xy / max(face.z, 0.05);

    // A cell is not a point: the farther its blocker, the wider the penumbra (Fernando, "Percentage-Closer Soft
    // Shadows", 2005). That is what keeps the cells' shadows from showing as bands.
    vec2 spread = sample_in_disc(dimension) * u_sky_sizes.z, blend;
    vec4 found = sky_blockers(point, slope, point.xy + 0.3 * spread, cell.w, blend);
    float gap = clamp(max(max(found.x, found.y), max(found.z, found.w)), 0.0, 1.0);
    vec4 open = step(sky_blockers(point, slope, point.xy + min(gap, 0.3) * spread, cell.w, blend), vec4(0.0));
    float visible = mix(mix(open.w, open.z, blend.x), mix(open.x, open.y, blend.x), blend.y);
    return g_receiver.sag < 0.0 ? 1.0 : visible * smoothstep(-0.3, -0.1, face.z);
}

// What a blocked ray meets: a surface that faces it, taken to have the receiver's own colour and to be partly shaded.
vec3 bounced_light(vec3 direction) {
    const float OPENNESS = 0.55;
    return min(g_receiver.color, 1.0) * OPENNESS * (environment_diffuse(-direction) + u_sun_light * saturate(0.2 - 0.6 * dot(direction, u_sun_direction)));
}

vec3 diffuse_surroundings(vec3 normal) {
    vec3 light = environment_diffuse(normal);
    for (int i = 0; i < SKY_SHADOWS; ++i) {
        vec4 cell = u_sky_taps[2 * i], share = u_sky_taps[2 * i + 1];
        light += (bounced_light(cell.xyz) * share.w - share.rgb) * saturate(dot(normal, cell.xyz)) * (1.0 - sky_visibility(cell, i));
    }
    return light;
}

vec3 glossy_surroundings(vec3 direction, float alpha) {
    vec2 offset = sample_in_disc(-1) * (1.6 * alpha + u_sky_sizes.z);
    vec3 ray = unit(direction + mat2x3(perpendicular(direction), cross(direction, perpendicular(direction))) * offset);
    ray = unit(ray + g_receiver.normal * max(u_sky_sizes.z - dot(ray, g_receiver.normal), 0.0));
    vec4 cell = textureLod(u_sky_cells, equirect_place(u_world_to_environment * ray), 0.0);
    return mix(bounced_light(ray), environment_glossy(direction, alpha), sky_visibility(cell, -2));
}
