// glTF's metallic-roughness material: a GGX metal, mixed with a GGX dielectric over a Lambertian base that gets the light
// which the dielectric does not reflect. Everything is multiplied by pi, so a light of 1 shows a white surface as 1.
#include "lib/brdf.glsl"
#include "lighting/surroundings.glsl"

uniform float u_metallic;
uniform float u_roughness;
uniform float u_occlusion_strength;
uniform sampler2D u_brdf_table;

#ifdef STAGE_SURFACE
void fill_surface(Vertex v, vec3 tint, inout Surface s) {
    vec4 factors = metallic_roughness_map(v);
    s.metallic = u_metallic * factors.b;
    s.roughness = u_roughness * factors.g;
    s.occlusion = mix(1.0, occlusion_map(v).r, u_occlusion_strength);
}
#endif

// The weights of F0 and F90 in the single-bounce albedo.
vec2 albedo_weights(float n_dot_v, float roughness) {
    vec2 size = vec2(textureSize(u_brdf_table, 0));
    return textureLod(u_brdf_table, (vec2(sqrt(n_dot_v), roughness) * (size - 1.0) + 0.5) / size, 0.0).rg;
}

struct Reflector {
    vec3 normal;
    vec3 to_eye;
    float n_dot_v;
    float alpha;
    vec3 f0, f90;  // They include the gain from multiple scattering.
    vec3 diffuse_albedo;
    vec3 glossy_albedo;
    vec3 color;
    float occlusion;
};

Reflector reflector(Surface s, vec3 to_eye) {
    Reflector r;
    r.normal = s.normal;
    r.to_eye = to_eye;
    r.n_dot_v = clamp(dot(s.normal, to_eye), 1e-3, 1.0);
    r.alpha = max(square(saturate(s.roughness)), 2e-3);  // A perfect mirror would show no point light.
    r.color = s.color;
    r.occlusion = s.occlusion;

    vec2 weights = albedo_weights(r.n_dot_v, saturate(s.roughness));
    vec3 metal_f0 = min(s.color, 1.0);
    vec3 dielectric_f0 = vec3(0.04);
    float dielectric_f90 = 1.0;
    vec3 metal = s.metallic * multiple_scattering_gain(metal_f0, 1.0, weights.x + weights.y);
    vec3 gain = multiple_scattering_gain(dielectric_f0, dielectric_f90, weights.x + weights.y);
    vec3 dielectric = (1.0 - s.metallic) * gain;
    r.f0 = metal * metal_f0 + dielectric * dielectric_f0;
    r.f90 = metal + dielectric * dielectric_f90;
    r.glossy_albedo = r.f0 * weights.x + r.f90 * weights.y;
    r.diffuse_albedo = s.color * (1.0 - s.metallic) * (1.0 - largest(gain * (dielectric_f0 * weights.x + dielectric_f90 * weights.y)));
    return r;
}

vec3 reflect_light(Reflector r, vec3 to_light) {
    float n_dot_l = saturate(dot(r.normal, to_light));
    vec3 halfway = unit(to_light + r.to_eye);
    float lobe = ggx_distribution(r.normal, halfway, r.alpha) * ggx_visibility(n_dot_l, r.n_dot_v, r.alpha);
    vec3 glossy = mix(r.f0, r.f90, schlick_weight(dot(halfway, to_light))) * lobe;
    return n_dot_l > 0.0 ? (r.diffuse_albedo + glossy) * n_dot_l : vec3(0.0);
}

vec3 reflect_surroundings(Reflector r) {
    vec3 light = r.color * u_ambient_light;
#ifdef ENVIRONMENT
    light += r.diffuse_albedo * environment_diffuse(r.normal) +
             r.glossy_albedo * environment_glossy(lobe_direction(r.normal, r.to_eye, r.alpha), r.alpha);
#endif
    return light * r.occlusion;
}
