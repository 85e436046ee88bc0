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
uniform vec4 u_sun_taps[SAMPLES_IN_PASS];

int sample_in_pass() { return place_in_grid().x + SAMPLE_GRID * place_in_grid().y; }

// Spread evenly over the samples, and shifted at random from pixel to pixel. Each `steps` gives another order.
vec3 sample_in_cube(vec3 steps) {
    vec3 shift = random3(ivec3(uvec2(gl_FragCoord.xy + u_tile_corner) / uint(SAMPLE_GRID), 0));
    return fract(shift + (u_sample_index * SAMPLES_IN_PASS + sample_in_pass()) * steps);
}

// A square's rings become the disc's, without the cost of a sine.
vec2 sample_in_disc(vec2 steps) {
    vec2 point = 2.0 * sample_in_cube(vec3(steps, 0.0)).xy - 1.0;
    return point * (max(abs(point.x), abs(point.y)) * inversesqrt(max(dot(point, point), 1e-12)));
}

vec2 sample_in_cell() { return sample_in_disc(vec2(0.7548777, 0.5698403)); }
vec2 sample_in_lobe() { return sample_in_disc(vec2(0.4142136, 0.7320508)); }

mat3 frame_around(vec3 z) { return mat3(perpendicular(z), cross(z, perpendicular(z)), z); }

vec4 cell_toward(vec3 direction) {
    vec2 place = direction.xz / dot(abs(direction), vec3(1.0));
    if (direction.y < 0.0) place = (1.0 - abs(place.yx)) * (2.0 * step(0.0, place) - 1.0);
    return textureLod(u_sky_cells, 0.5 + 0.5 * place, 0.0);
}

// Lifted clear of its own texels, and of the triangles that stand for a smooth surface.
vec3 receiver_point() {
    return (g_receiver.position - u_sky_sphere.xyz + g_receiver.face_normal * (2.0 * g_receiver.sag)) / u_sky_sphere.w +
           g_receiver.face_normal * (1.0 / u_sky_sizes.y);
}

// The maps repeat, which is the cheapest way to read them, so what lies outside has to be masked.
float is_on_map(vec2 place) { return step(max(abs(place.x), abs(place.y)), 1.0 - 2.0 / u_sky_sizes.y); }

// Of the caster that is nearest to the cell.
float height_at(vec2 place, float layer) {
    return (2.0 * is_on_map(place) * textureLod(u_sky_maps, vec3(0.5 + 0.5 * place, layer), 0.0).r - 1.0) * u_sky_sizes.x;
}

// How far the four texels around `place` lie in front of the receiver's plane.
vec4 gaps_at(vec3 point, vec2 slope, vec2 place, float layer, out vec2 blend) {
    vec2 texel = (0.5 + 0.5 * place) * u_sky_sizes.y - 0.5;
    blend = fract(texel);
    vec4 stored = (2.0 * is_on_map(place) * textureGather(u_sky_maps, vec3((floor(texel) + 1.0) / u_sky_sizes.y, layer)) - 1.0) * u_sky_sizes.x;
    vec2 step = slope * 2.0 / u_sky_sizes.y;
    float first = point.z + dot(slope, place - point.xy) - dot(step, blend);
    return stored - (first + vec4(step.y, step.x + step.y, step.x, 0.0)) - 0.05 * (abs(step.x) + abs(step.y)) - 2e-6 * u_sky_sizes.x;
}

float widest(vec4 gaps) { return max(largest(gaps.xyz), max(gaps.w, 0.0)); }

// What lies between the receiver and a cell. The maps know only its far side, which has to stand for the near one.
struct Blocker {
    float share;  // Of the cell that it hides.
    vec3 texel;
    vec3 offset;  // From the receiver.
    vec3 normal;  // Toward the receiver.
};

Blocker blocker_of(vec4 cell) {
    mat3 frame = frame_around(cell.xyz);
    vec3 face = g_receiver.face_normal * frame, point = receiver_point() * frame;
    vec2 slope = -face.xy / max(face.z, 0.05), spread = sample_in_cell() * fract(cell.w), blend;
    float layer = floor(cell.w);

    // A cell is not a point: the farther its blocker, the wider the penumbra (Fernando, "Percentage-Closer Soft
    // Shadows", 2005). That is what keeps the cells' shadows from showing as bands. Texels are blurred too, or their colours
    // would show in reflections.
    float likely_gap = max(0.2, -0.7 * point.z);
    float gap = height_at(point.xy + likely_gap * spread, layer) - point.z - likely_gap * dot(slope, spread);
    vec2 place = point.xy + clamp(gap, 0.0, likely_gap) * spread + sample_in_cell() * (1.5 / u_sky_sizes.y);
    vec4 gaps = gaps_at(point, slope, place, layer, blend);
    vec4 open = step(gaps, vec4(0.0));
    float visible = mix(mix(open.w, open.z, blend.x), mix(open.x, open.y, blend.x), blend.y) * smoothstep(-0.3, -0.1, face.z);
    vec2 rise = slope + 0.25 * u_sky_sizes.y * vec2(dot(gaps, vec4(-1.0, 1.0, 1.0, -1.0)), dot(gaps, vec4(1.0, 1.0, -1.0, -1.0)));
    return Blocker(g_receiver.sag < 0.0 ? 0.0 : 1.0 - visible, vec3(0.5 + 0.5 * place, layer), cell.xyz * widest(gaps), frame * unit(vec3(rise, -1.0)));
}

float sun_visibility() {
#ifdef WIDE_SUN
    return 1.0 - blocker_of(u_sun_taps[sample_in_pass()]).share;
#else
    return 1.0;
#endif
}

#include "shadows/bounce.glsl"

vec3 diffuse_surroundings(vec3 albedo, vec3 normal) {
    vec3 light = environment_diffuse(normal);
    for (int i = 0; i < u_sky_tap_count; ++i) {
        int tap = 2 * (SKY_SHADOWS * sample_in_pass() + i);
        vec4 cell = u_sky_taps[tap], share = u_sky_taps[tap + 1];
        Blocker blocker = blocker_of(cell);
        float hidden = saturate(dot(normal, cell.xyz)) * blocker.share;
        light -= share.rgb * hidden;
        offer_blocker(blocker, albedo * (share.w * hidden));
    }
    return albedo * light;
}

vec3 above_surface(vec3 direction, float least_sine) {
    return unit(direction + g_receiver.face_normal * max(least_sine - dot(direction, g_receiver.face_normal), 0.0));
}

// A mapped normal may reflect into the surface; such a ray runs along it instead.
vec3 glossy_surroundings(vec3 albedo, vec3 direction, float alpha) {
    direction = above_surface(direction, 0.0);
    vec3 ray = unit(frame_around(direction) * vec3(sample_in_lobe() * (1.6 * alpha + u_sky_sizes.z), 1.0));
    Blocker blocker = blocker_of(cell_toward(above_surface(ray, u_sky_sizes.z)));
    offer_blocker(blocker, albedo * blocker.share);
    return albedo * environment_glossy(direction, alpha) * (1.0 - blocker.share);
}
