#include "geometry/waves.glsl"
#include "lib/brdf.glsl"
#include "lighting/surroundings.glsl"

uniform vec3 u_deep_color;
uniform vec3 u_absorption;  // Per metre.

const float WATER_F0 = 0.02;
const float WATER_IOR = 1.333;

vec3 g_tint;
vec3 g_clearness = vec3(0.0);  // The share of what is beneath that shows.
vec3 g_seen_beneath;

#ifdef OUTPUT_COLOR
#include "materials/other_views.glsl"
#endif

void fill_surface(Vertex v, vec3 tint, inout Surface s) {
    float detail = u_sample_width * length(fwidth(v.base_position.xz));
    wave_offset(v.base_position, detail, s.normal);
    s.normal = unit(s.normal) * (s.face_normal.y < 0.0 ? -1.0 : 1.0);
    s.roughness = 0.06 + 0.12 * saturate(detail * length(u_waves[WAVES / 2].xy));  // The waves that were left out.
    g_tint = s.color;
#ifdef OUTPUT_COLOR
    // Only the waves' share of the bending is applied, which keeps what is seen on the screen.
    vec3 ray = -direction_to_eye(s.position);
    float gap = max(gap_behind(s.position, gl_FragCoord.xy / u_view_size), 0.0);
    vec3 bend = refract(ray, s.normal, 1.0 / WATER_IOR) - refract(ray, vec3(0.0, sign(s.normal.y), 0.0), 1.0 / WATER_IOR);
    g_seen_beneath = s.position + bend * min(gap, 2.0 / u_absorption.g);
    float bent_gap = gap_behind(s.position, view_place(g_seen_beneath));
    g_clearness = exp(-u_absorption * (bent_gap < 0.0 ? gap : bent_gap) / dot(ray, u_forward));
    if (texelFetch(u_depth_behind, ivec2(gl_FragCoord.xy), 0).r == u_farthest_depth) g_clearness = vec3(0.0);
#endif
    s.color *= u_deep_color * (1.0 - g_clearness);
}

struct Reflector {
    Surface surface;
    vec3 to_eye;
    float fresnel;
};

Reflector reflector(Surface s, vec3 to_eye) { return Reflector(s, to_eye, mix(WATER_F0, 1.0, schlick_weight(dot(s.normal, to_eye)))); }

vec3 reflect_light(Reflector r, vec3 to_light, float light_size) {
    float n_dot_l = saturate(dot(r.surface.normal, to_light)), n_dot_v = max(dot(r.surface.normal, r.to_eye), 1e-3);
    vec3 halfway = unit(to_light + r.to_eye);
    float alpha = square(r.surface.roughness) + light_size;
    float glitter = ggx_distribution(r.surface.normal, halfway, alpha) * ggx_visibility(n_dot_l, n_dot_v, alpha);
    return (r.surface.color * (1.0 - r.fresnel) + glitter * mix(WATER_F0, 1.0, schlick_weight(dot(halfway, to_light)))) * n_dot_l;
}

vec3 reflect_surroundings(Reflector r) {
    vec3 albedo = r.surface.color * (1.0 - r.fresnel);
    return albedo * ambient_light() + diffuse_surroundings(albedo, r.surface.normal);
}

#ifdef OUTPUT_COLOR
void add_other_views(Surface s, inout Glimpse sum) {
    vec3 to_eye = direction_to_eye(s.position);
    float fresnel = reflector(s, to_eye).fresnel;
    vec3 mirrored = reflect(-to_eye, s.normal);
    mirrored.y = abs(mirrored.y);
    // A tilt of the surface swings the reflected ray; what it meets is taken to be a few wavelengths away.
    float reach = min(6.0 / length(u_waves[0].xy), 0.3 * distance(s.position, u_eye));
    add_reflected(sum, vec3(fresnel), (mirrored * vec3(1.0, -1.0, 1.0) + to_eye) * reach, mirrored);
    add_refracted(sum, (1.0 - fresnel) * g_tint * g_clearness, g_seen_beneath, 0.0);
}
#endif
