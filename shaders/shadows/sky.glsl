#pragma once
// Shadows from the environment. Its light is split into cells, each with a shadow map. A sample starts from the exact,
// unshadowed light and takes away what a few of the cells lose, so open surfaces stay free of noise.
// A cell is a direction, with w = its layer + its angular radius. Lengths are in radii of the sphere that the maps cover.
#include "lib/noise.glsl"
#include "view.glsl"

const int SAMPLES_IN_PASS = SAMPLE_GRID * SAMPLE_GRID;

uniform sampler2DArray u_sky_maps;
uniform sampler2D u_sky_cells;        // The nearest cell to each direction, on an unfolded octahedron.
uniform vec4 u_sky_sphere;            // Its centre and radius.
uniform vec3 u_sky_sizes;             // The reach of the maps' depth, their side in texels, and a typical cell's radius.
uniform vec4 u_sky_taps[2 * SKY_SHADOWS * SAMPLES_IN_PASS];  // Each sample's cells, each with its light and solid angle / pi.
uniform int u_sky_tap_count;  // SKY_SHADOWS again. As a uniform it keeps its loop from being unrolled, which is slow to compile.
uniform vec4 u_sky_foreground;  // The centre of the finer maps, and how many times finer they are.
uniform float u_sky_cell_count;
uniform vec4 u_sky_floor;     // Its plane. The maps of the cells beneath it leave it out.
uniform mat4 u_sky_to_floor;  // x and y from -1 to 1 lie on it.
uniform vec4 u_sun_taps[SAMPLES_IN_PASS];

// Set by begin_surroundings(), once: every copy of a call adds to the time that the driver takes to compile.
int g_sample_in_pass;
vec3 g_point;                         // The receiver, lifted clear of the triangles that stand for a smooth surface.
vec2 g_in_cell, g_in_lobe, g_in_sky;  // Random points in the unit disc.
float g_lot;                          // A random number from 0 up to 1.

// A square's rings become the disc's, without the cost of a sine.
vec2 in_disc(vec2 random) {
    vec2 point = 2.0 * fract(random) - 1.0;
    return point * (max(abs(point.x), abs(point.y)) * inversesqrt(max(dot(point, point), 1e-12)));
}

// The random numbers are spread evenly over the samples, each in another order, and shifted from pixel to pixel.
void begin_indirect_light() {
    ivec2 place = subsample_index();
    g_sample_in_pass = place.x + SAMPLE_GRID * place.y;
    g_point = (g_receiver.position - u_sky_sphere.xyz + g_receiver.face_normal * (2.0 * g_receiver.terminator_offset)) / u_sky_sphere.w;
    vec3 shift = random3(ivec3(uvec2(gl_FragCoord.xy + u_tile_corner) / uint(SAMPLE_GRID), 0));
    float index = u_sample_index * SAMPLES_IN_PASS + g_sample_in_pass;
    g_in_cell = in_disc(shift.xy + index * vec2(0.7548777, 0.5698403));
    g_in_lobe = in_disc(shift.xy + index * vec2(0.4142136, 0.7320508));
    g_in_sky = in_disc(shift.xy + index * vec2(0.6457513, 0.2360680));
    g_lot = fract(shift.z + index * 0.618034);
}

mat3 frame_around(vec3 z) {
    vec3 x = perpendicular(z);
    return mat3(x, cross(z, x), z);
}

vec4 cell_toward(vec3 direction) {
    vec2 place = direction.xz / dot(abs(direction), vec3(1.0));
    if (direction.y < 0.0) place = (1.0 - abs(place.yx)) * (2.0 * step(0.0, place) - 1.0);
    return textureLod(u_sky_cells, 0.5 + 0.5 * place, 0.0);
}

struct SkyMap {
    mat3 frame;  // Its x and y, and the cell's direction.
    vec3 centre;
    float zoom;
    float layer;
};

// The finest one of the cell that holds `point`.
SkyMap map_for(vec4 cell, vec3 point) {
    SkyMap map = SkyMap(frame_around(cell.xyz), vec3(0.0), 1.0, floor(cell.w));
#ifdef SKY_FOREGROUND
    vec3 centre = u_sky_foreground.xyz * map.frame;
    if (distance((point * map.frame).xy, centre.xy) * u_sky_foreground.w < 0.85 + 0.1 * g_in_cell.x)
        map = SkyMap(map.frame, centre, u_sky_foreground.w, map.layer + u_sky_cell_count);
#endif
    return map;
}

float half_texel(SkyMap map) { return 1.0 / (map.zoom * u_sky_sizes.y); }
vec3 texel_of(SkyMap map, vec2 place) { return vec3(0.5 + 0.5 * map.zoom * (place - map.centre.xy), map.layer); }

// The maps repeat, which is the cheapest way to read them, so what lies outside has to be masked.
float is_on_map(vec3 texel) { return step(max(abs(texel.x - 0.5), abs(texel.y - 0.5)), 0.5 - 1.0 / u_sky_sizes.y); }

// Of the caster that is nearest to the cell.
float height_at(vec3 texel) { return (2.0 * is_on_map(texel) * textureLod(u_sky_maps, texel, 0.0).r - 1.0) * u_sky_sizes.x; }

// How far the four texels around `place` lie in front of the receiver's plane.
vec4 gaps_at(SkyMap map, vec3 point, vec2 slope, vec2 place, out vec2 blend) {
    vec3 texel = texel_of(map, place);
    vec2 corner = texel.xy * u_sky_sizes.y - 0.5;
    blend = fract(corner);
    vec4 stored = (2.0 * is_on_map(texel) * textureGather(u_sky_maps, vec3((floor(corner) + 1.0) / u_sky_sizes.y, map.layer)) - 1.0) * u_sky_sizes.x;
    vec2 step = slope * 2.0 * half_texel(map);
    float first = point.z + dot(slope, place - point.xy) - dot(step, blend);
    return stored - (first + vec4(step.y, step.x + step.y, step.x, 0.0)) - 0.05 * (abs(step.x) + abs(step.y)) - 2e-6 * u_sky_sizes.x;
}

// `ray` runs toward the cell, or nearly.
bool meets_floor(vec4 cell, vec3 point, vec3 ray, out vec3 offset) {
    float height = dot(u_sky_floor, vec4(point, 1.0));
    offset = ray * (height / max(-dot(u_sky_floor.xyz, ray), 1e-3));
    vec2 on_floor = abs((u_sky_to_floor * vec4(point + offset, 1.0)).xy);
    return dot(u_sky_floor.xyz, cell.xyz) < 0.0 && height > -4.0 / u_sky_sizes.y && max(on_floor.x, on_floor.y) < 1.0;
}

// What lies between the receiver and a cell. The maps know only the far side of the farthest such thing.
struct Blocker {
    float share;  // Of the cell that it hides.
    vec3 texel;   // -1 for the floor.
    vec3 offset;  // From the receiver.
    vec3 normal;  // Toward the receiver.
};

Blocker blocker_of(vec4 cell) {
    SkyMap map = map_for(cell, g_point);
    vec3 face = g_receiver.face_normal * map.frame, point = g_point * map.frame + face * half_texel(map);
    vec2 slope = -face.xy / max(face.z, 0.05), spread = g_in_cell * fract(cell.w), blend;

    // A cell is not a point: the farther its blocker, the wider the penumbra (Fernando, "Percentage-Closer Soft
    // Shadows", 2005). That is what keeps the cells' shadows from showing as bands. Texels are blurred too, or their
    // colours would show in reflections.
    float likely_gap = max(0.2 / map.zoom, 0.7 * (map.centre.z - point.z));
    float gap = height_at(texel_of(map, point.xy + likely_gap * spread)) - point.z - likely_gap * dot(slope, spread);
    vec2 place = point.xy + clamp(gap, 0.0, likely_gap) * spread + g_in_cell * (1.5 * half_texel(map));
    vec4 gaps = gaps_at(map, point, slope, place, blend);
    vec4 open = step(gaps, vec4(0.0));
    float visible = mix(mix(open.w, open.z, blend.x), mix(open.x, open.y, blend.x), blend.y) * smoothstep(-0.3, -0.1, face.z);
    vec2 rise = slope + 0.25 / half_texel(map) * vec2(dot(gaps, vec4(-1.0, 1.0, 1.0, -1.0)), dot(gaps, vec4(1.0, 1.0, -1.0, -1.0)));
    gap = max(max_component(gaps.xyz), gaps.w);
    vec2 to_farthest = step(gap, vec2(max(gaps.y, gaps.z), max(gaps.x, gaps.y))) - blend;
    Blocker blocker = Blocker(1.0 - visible, texel_of(map, place + to_farthest * (2.0 * half_texel(map))), cell.xyz * max(gap, 0.0), map.frame * safe_normalize(vec3(rise, -1.0)));
#ifdef SKY_FLOOR
    vec3 to_floor;
    if (meets_floor(cell, map.frame * point, map.frame * vec3(spread, 1.0), to_floor)) {
        if (visible > 0.5 || length(to_floor) < length(blocker.offset)) blocker = Blocker(1.0, vec3(-1.0), to_floor, u_sky_floor.xyz);
        blocker.share = 1.0;
    }
#endif
    if (g_receiver.terminator_offset < 0.0) blocker.share = 0.0;
    return blocker;
}

float sun_visibility() {
#ifdef WIDE_SUN
    return 1.0 - blocker_of(u_sun_taps[g_sample_in_pass]).share;
#else
    return 1.0;
#endif
}

#include "shadows/bounce.glsl"

vec3 indirect_diffuse(vec3 albedo, vec3 normal) {
    vec3 light = environment_diffuse(normal);
    for (int i = 0; i < u_sky_tap_count; ++i) {
        int tap = 2 * (SKY_SHADOWS * g_sample_in_pass + i);
        vec4 cell = u_sky_taps[tap], share = u_sky_taps[tap + 1];
        Blocker blocker = blocker_of(cell);
        float hidden = saturate(dot(normal, cell.xyz)) * blocker.share;
        light -= share.rgb * hidden;
        offer_blocker(blocker, albedo * (share.w * hidden));
    }
    return albedo * light;
}

vec3 above_surface(vec3 direction, float least_sine) {
    return safe_normalize(direction + g_receiver.face_normal * max(least_sine - dot(direction, g_receiver.face_normal), 0.0));
}

// A mapped normal may reflect into the surface; such a ray runs along it instead.
vec3 indirect_specular(vec3 albedo, vec3 direction, float alpha) {
    direction = above_surface(direction, 0.0);
    vec3 ray = safe_normalize(frame_around(direction) * vec3(g_in_lobe * (1.6 * alpha + u_sky_sizes.z), 1.0));
    Blocker blocker = blocker_of(cell_toward(above_surface(ray, u_sky_sizes.z)));
    offer_blocker(blocker, albedo * blocker.share);
    return albedo * environment_specular(direction, alpha) * (1.0 - blocker.share);
}
