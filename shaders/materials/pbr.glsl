// glTF's metallic-roughness material: a GGX metal, mixed with a GGX dielectric over a Lambertian base that gets the light
// which the dielectric does not reflect. Everything is multiplied by pi, so a light of 1 shows a white surface as 1.
#define METALLIC_ROUGHNESS
#include "lighting/surroundings.glsl"
#include "materials/layers.glsl"

uniform float u_metallic;
uniform float u_roughness;
uniform float u_occlusion_strength;
uniform sampler2D u_brdf_table;
uniform vec4 u_dielectric;  // F0, and the strength of its reflection.
uniform vec3 u_clearcoat;   // Strength, roughness, and the scale of its normal map.
uniform vec4 u_sheen;       // Colour and roughness.
uniform vec2 u_transmission;  // Its share, and 1 / the index of refraction.
uniform float u_thickness;  // Metres.
uniform vec3 u_absorption;  // Per metre.
uniform vec4 u_film;        // Strength, index of refraction, and the least and greatest thickness.
uniform vec3 u_anisotropy;  // The cosine and sine of its rotation, and its strength.

// The same at this pixel, with their maps.
vec4 g_dielectric = vec4(0.04, 0.04, 0.04, 1.0);
vec2 g_clearcoat, g_volume, g_film;
vec4 g_sheen, g_grain;
vec3 g_clearcoat_normal;

#ifdef STAGE_SURFACE
void fill_surface(Vertex v, vec3 tint, inout Surface s) {
    vec4 factors = metallic_roughness_map(v);
    s.metallic = u_metallic * factors.b;
    s.roughness = u_roughness * factors.g;
    s.occlusion = mix(1.0, occlusion_map(v).r, u_occlusion_strength);
#ifdef OWN_DIELECTRIC
    vec4 specular = specular_color_map(v);
    g_dielectric = vec4(min(u_dielectric.rgb * specular.rgb, 1.0), 1.0) * u_dielectric.a * specular_map(v).a;
#ifdef GLOSSINESS_IN_SPECULAR_MAP
    s.roughness = 1.0 - (1.0 - s.roughness) * specular.a;
#endif
#endif
#ifdef CLEARCOAT
    g_clearcoat = u_clearcoat.xy * vec2(clearcoat_map(v).r, clearcoat_roughness_map(v).g);
    g_clearcoat_normal = unit(g_tangent_frame[2]);
#ifdef HAS_CLEARCOAT_NORMAL_MAP
    g_clearcoat_normal = mapped_normal(clearcoat_normal_map(v), u_clearcoat.z);
#endif
#endif
#ifdef SHEEN
    g_sheen = u_sheen * vec4(sheen_color_map(v).rgb, sheen_roughness_map(v).a);
#endif
#ifdef TRANSMISSION
    g_volume = vec2(u_transmission.x, u_thickness) * vec2(transmission_map(v).r, thickness_map(v).g);
#endif
#ifdef IRIDESCENCE
    g_film = vec2(u_film.x * iridescence_map(v).r, mix(u_film.z, u_film.w, iridescence_thickness_map(v).g));
#endif
#ifdef ANISOTROPY
    vec3 grain = vec3(1.0, 0.0, 1.0);
#ifdef HAS_ANISOTROPY_MAP
    grain = anisotropy_map(v).rgb * vec3(2.0, 2.0, 1.0) - vec3(1.0, 1.0, 0.0);
#endif
    vec3 along = g_tangent_frame * vec3(mat2(u_anisotropy.xy, -u_anisotropy.y, u_anisotropy.x) * grain.xy, 0.0);
    g_grain = vec4(unit(along - s.normal * dot(along, s.normal)), u_anisotropy.z * grain.z);
#endif
}
#endif

// The weights of F0 and F90 in the single-bounce albedo, and the albedo of sheen.
vec3 albedo_weights(float n_dot_v, float roughness) {
    vec2 size = vec2(textureSize(u_brdf_table, 0));
    return textureLod(u_brdf_table, (vec2(sqrt(n_dot_v), roughness) * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

struct Reflector {
    vec3 normal;
    vec3 to_eye;
    float n_dot_v;
    float alpha;
    vec3 f0, f90;  // They include the gain from multiple scattering.
    vec3 diffuse_albedo;
    vec3 glossy_albedo;
    vec3 transmittance;
    vec3 color;
    float coat_albedo;
    vec3 sheen_albedo;
};

Reflector reflector(Surface s, vec3 to_eye) {
    Reflector r;
    r.normal = s.normal;
    r.to_eye = to_eye;
    r.n_dot_v = clamp(dot(s.normal, to_eye), 1e-3, 1.0);
    r.alpha = square(saturate(s.roughness));
    r.color = s.color;

    vec2 weights = albedo_weights(r.n_dot_v, saturate(s.roughness)).xy;
    vec3 metal_f0 = min(s.color, 1.0), metal_f90 = vec3(1.0);
    vec3 dielectric_f0 = g_dielectric.rgb, dielectric_f90 = vec3(g_dielectric.a);
    vec3 metal = s.metallic * multiple_scattering_gain(metal_f0, 1.0, weights.x + weights.y);
    vec3 gain = multiple_scattering_gain(dielectric_f0, g_dielectric.a, weights.x + weights.y);
#ifdef IRIDESCENCE
    // The film's Fresnel term is taken at the view's angle, and stands for all angles.
    vec3 on_metal = thin_film_fresnel(r.n_dot_v, u_film.y, g_film.y, metal_f0);
    vec3 on_dielectric = thin_film_fresnel(r.n_dot_v, u_film.y, g_film.y, dielectric_f0);
    metal_f0 = mix(metal_f0, on_metal, g_film.x);
    metal_f90 = mix(metal_f90, on_metal, g_film.x);
    dielectric_f0 = mix(dielectric_f0, on_dielectric, g_film.x);
    dielectric_f90 = mix(dielectric_f90, on_dielectric, g_film.x);
#endif

    // What the layers on top let through.
    float reaching = 1.0;
#ifdef CLEARCOAT
    r.coat_albedo = g_clearcoat.x * dot(vec2(0.04, 1.0), albedo_weights(clamp(dot(g_clearcoat_normal, to_eye), 1e-3, 1.0), g_clearcoat.y).xy);
    reaching -= r.coat_albedo;
#endif
#ifdef SHEEN
    r.sheen_albedo = reaching * g_sheen.rgb * albedo_weights(r.n_dot_v, g_sheen.a).z;
    reaching -= largest(r.sheen_albedo);
#endif
    vec3 dielectric = (1.0 - s.metallic) * gain;
    r.f0 = reaching * (metal * metal_f0 + dielectric * dielectric_f0);
    r.f90 = reaching * (metal * metal_f90 + dielectric * dielectric_f90);
    r.glossy_albedo = r.f0 * weights.x + r.f90 * weights.y;
    r.diffuse_albedo = reaching * s.color * (1.0 - s.metallic) * (1.0 - largest(gain * (dielectric_f0 * weights.x + dielectric_f90 * weights.y)));
#ifdef TRANSMISSION
    r.transmittance = r.diffuse_albedo * g_volume.x;
    r.diffuse_albedo -= r.transmittance;
    r.color -= s.color * g_volume.x * (1.0 - s.metallic);
#endif
    return r;
}

// A light's own size widens its highlight. Without any, a perfect mirror would not show it.
float widened(float alpha, float light_size) { return max(length(vec2(alpha, light_size)), 2e-3); }

float ggx_lobe(vec3 normal, vec3 halfway, float n_dot_l, float n_dot_v, float alpha) {
    return ggx_distribution(normal, halfway, alpha) * ggx_visibility(n_dot_l, n_dot_v, alpha);
}

vec3 reflect_light(Reflector r, vec3 to_light, float light_size) {
    float n_dot_l = saturate(dot(r.normal, to_light));
    vec3 halfway = unit(to_light + r.to_eye);
    float grazing = schlick_weight(dot(halfway, to_light));
    float alpha = widened(r.alpha, light_size);
#ifdef ANISOTROPY
    mat3 frame = mat3(g_grain.xyz, cross(r.normal, g_grain.xyz), r.normal);
    float lobe = anisotropic_lobe(frame, to_light, r.to_eye, vec2(mix(alpha, 1.0, square(g_grain.w)), alpha));
#else
    float lobe = ggx_lobe(r.normal, halfway, n_dot_l, r.n_dot_v, alpha);
#endif
    vec3 light = r.diffuse_albedo + mix(r.f0, r.f90, grazing) * lobe;
#ifdef SHEEN
    light += g_sheen.rgb * sheen_lobe(dot(r.normal, halfway), n_dot_l, r.n_dot_v, max(square(g_sheen.a), 0.005));
#endif
    light = n_dot_l > 0.0 ? light * n_dot_l : vec3(0.0);
#ifdef CLEARCOAT
    vec2 cosines = clamp(vec2(dot(g_clearcoat_normal, to_light), dot(g_clearcoat_normal, r.to_eye)), vec2(0.0, 1e-3), vec2(1.0));
    light += g_clearcoat.x * mix(0.04, 1.0, grazing) * cosines.x *
             ggx_lobe(g_clearcoat_normal, halfway, cosines.x, cosines.y, widened(square(g_clearcoat.y), light_size));
#endif
    return light;
}

vec3 reflect_surroundings(Reflector r) {
    vec3 glossy_normal = r.normal;
#ifdef ANISOTROPY
    // McAuley, "Rendering the World of Far Cry 4", 2015: the normal is bent toward the view, along the grain.
    vec3 across = cross(r.normal, g_grain.xyz);
    glossy_normal = unit(mix(unit(cross(cross(across, r.to_eye), across)), r.normal, square(square(1.0 - g_grain.w * (1.0 - sqrt(r.alpha))))));
#endif
    vec3 matte_albedo = r.diffuse_albedo;
#ifdef SHEEN
    matte_albedo += r.sheen_albedo;
    r.color += r.sheen_albedo;
#endif
    vec3 light = r.color * ambient_light() + diffuse_surroundings(matte_albedo, r.normal) +
                 glossy_surroundings(r.glossy_albedo, lobe_direction(glossy_normal, r.to_eye, r.alpha), r.alpha);
#ifdef CLEARCOAT
    float coat_alpha = square(g_clearcoat.y);
    light += glossy_surroundings(vec3(r.coat_albedo), lobe_direction(g_clearcoat_normal, r.to_eye, coat_alpha), coat_alpha);
#endif
    return light;
}

#if defined(TRANSMISSION) && defined(OUTPUT_COLOR)
#include "materials/other_views.glsl"

// The ray is bent where it enters, and taken to leave after `thickness`.
void add_other_views(Surface s, inout Glimpse sum) {
    vec3 to_eye = direction_to_eye(s.position);
    vec3 bent = g_volume.y > 0.0 ? refract(-to_eye, s.normal, u_transmission.y) : -to_eye;
    float blur = 0.5 * square(s.roughness) * saturate(3.0 - 3.0 * u_transmission.y);
    add_refracted(sum, reflector(s, to_eye).transmittance * exp(-u_absorption * g_volume.y), s.position + bent * g_volume.y, blur);
}
#endif
