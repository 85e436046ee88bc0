#include "geometry/waves.glsl"
#include "globals.glsl"
#include "lib/brdf.glsl"
#include "lighting/indirect.glsl"

uniform vec3 u_deep_color;
uniform vec3 u_absorption;  // Per metre.

const float WATER_F0 = 0.02;
const float WATER_IOR = 1.333;

#ifdef OUTPUT_COLOR
#include "materials/reflection_refraction.glsl"
#endif

void fill_surface(Vertex v, vec3 tint, inout Surface s) {
    float detail = u_sample_width * length(fwidth(v.base_position.xz));
    wave_offset(v.base_position, detail, s.normal);
    s.normal = safe_normalize(s.normal) * (s.face_normal.y < 0.0 ? -1.0 : 1.0);
    // Waves too short to show become roughness.
    s.roughness = 0.06 + 0.12 * saturate(detail * length(u_waves[WAVES / 2].xy));
    g_tint = s.color;
#if defined(TRACED)
    g_water_transmittance = vec3(1.0);  // Only rays know the depth, so they bring all of its light.
#elif defined(OUTPUT_COLOR)
    // Only the waves' part of the refraction is applied. The full offset would often leave the screen.
    vec3 ray = -direction_to_eye(s.position);
    float gap = max(depth_behind(s.position, gl_FragCoord.xy / u_view_size), 0.0);
    vec3 bend = refract(ray, s.normal, 1.0 / WATER_IOR) - refract(ray, vec3(0.0, sign(s.normal.y), 0.0), 1.0 / WATER_IOR);
    g_refracted_position = s.position + bend * min(gap, 2.0 / u_absorption.g);
    float bent_gap = depth_behind(s.position, screen_uv(g_refracted_position));
    g_water_transmittance = exp(-u_absorption * (bent_gap < 0.0 ? gap : bent_gap) / dot(ray, u_forward));
    if (texelFetch(u_scene_depth, ivec2(gl_FragCoord.xy), 0).r == u_farthest_depth) g_water_transmittance = vec3(0.0);
#endif
    s.color *= u_deep_color * (1.0 - g_water_transmittance);
}

#ifdef TRACED
#define UNLIT
#endif

struct Bsdf {
    Surface surface;
    vec3 to_eye;
    float fresnel;
};

Bsdf make_bsdf(Surface s, vec3 to_eye) { return Bsdf(s, to_eye, mix(WATER_F0, 1.0, schlick_weight(dot(s.normal, to_eye)))); }

vec3 evaluate_bsdf(Bsdf bsdf, vec3 to_light, float light_size) {
    float n_dot_l = saturate(dot(bsdf.surface.normal, to_light)), n_dot_v = max(dot(bsdf.surface.normal, bsdf.to_eye), 1e-3);
    vec3 halfway = safe_normalize(to_light + bsdf.to_eye);
    float alpha = square(bsdf.surface.roughness) + light_size;
    float specular = ggx_distribution(bsdf.surface.normal, halfway, alpha) * ggx_visibility(n_dot_l, n_dot_v, alpha);
    return (bsdf.surface.color * (1.0 - bsdf.fresnel) + specular * mix(WATER_F0, 1.0, schlick_weight(dot(halfway, to_light)))) * n_dot_l;
}

vec3 evaluate_indirect_light(Bsdf bsdf) {
    vec3 albedo = bsdf.surface.color * (1.0 - bsdf.fresnel);
    return albedo * ambient_light() + indirect_diffuse(albedo, bsdf.surface.normal);
}

#ifdef OUTPUT_COLOR
void add_reflection_and_refraction(Surface s, inout ViewSample sum) {
    vec3 to_eye = direction_to_eye(s.position);
    float fresnel = make_bsdf(s, to_eye).fresnel;
    vec3 mirrored = reflect(-to_eye, s.normal);
    mirrored.y = abs(mirrored.y);
    // A wave tilts the reflected ray. What the ray hits is assumed to be a few wavelengths away.
    float reach = min(6.0 / length(u_waves[0].xy), 0.3 * distance(s.position, u_eye));
    add_reflected(sum, vec3(fresnel), (mirrored * vec3(1.0, -1.0, 1.0) + to_eye) * reach, mirrored);
    add_refracted(sum, (1.0 - fresnel) * g_tint * g_water_transmittance, g_refracted_position, 0.0);
}
#endif
