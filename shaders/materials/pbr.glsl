// glTF's metallic-roughness material: a GGX metal, mixed with a GGX dielectric over a Lambertian base that gets the light
// which the dielectric does not reflect. Everything is multiplied by pi, so a light of 1 shows a white surface as 1.
#define METALLIC_ROUGHNESS
#include "globals.glsl"
#include "lighting/indirect.glsl"
#include "materials/layers.glsl"

uniform float u_metallic;
uniform float u_roughness;
uniform float u_occlusion_strength;
uniform sampler2D u_brdf_table;
uniform vec4 u_dielectric;  // F0, and the strength of its reflection.
uniform vec3 u_clearcoat;   // Strength, roughness, and the scale of its normal map.
uniform vec4 u_sheen;       // Colour and roughness.
uniform vec2 u_transmission;  // The share that passes through, and 1 / the index of refraction.
uniform vec3 u_refraction_ratios;  // That ratio for red, green and blue.
uniform vec4 u_diffuse_transmission;
uniform float u_thickness;  // Metres.
uniform vec3 u_absorption;  // Per metre.
uniform vec4 u_iridescence;  // Strength, index of refraction, and the least and greatest thickness.
uniform vec3 u_anisotropy;  // The cosine and sine of its rotation, and its strength.

#ifdef STAGE_SURFACE
void fill_surface(Vertex v, vec3 tint, inout Surface s) {
    vec4 factors = metallic_roughness_map(v);
    s.metallic = u_metallic * factors.b;
    s.roughness = u_roughness * factors.g;
    s.occlusion = mix(1.0, occlusion_map(v).r, u_occlusion_strength);
#ifdef CUSTOM_SPECULAR
    vec4 specular = specular_color_map(v);
    g_dielectric = vec4(min(u_dielectric.rgb * specular.rgb, 1.0), 1.0) * u_dielectric.a * specular_map(v).a;
#ifdef GLOSSINESS_IN_SPECULAR_MAP
    s.roughness = 1.0 - (1.0 - s.roughness) * specular.a;
#endif
#endif
#ifdef CLEARCOAT
    g_clearcoat = u_clearcoat.xy * vec2(clearcoat_map(v).r, clearcoat_roughness_map(v).g);
    g_clearcoat_normal = safe_normalize(g_tangent_frame[2]);
#ifdef HAS_CLEARCOAT_NORMAL_MAP
    g_clearcoat_normal = mapped_normal(clearcoat_normal_map(v), u_clearcoat.z);
#endif
#endif
#ifdef SHEEN
    g_sheen = u_sheen * vec4(sheen_color_map(v).rgb, sheen_roughness_map(v).a);
#endif
#ifdef TRANSMISSION
    g_transmission = vec2(u_transmission.x, u_thickness) * vec2(transmission_map(v).r, thickness_map(v).g);
#endif
#ifdef DIFFUSE_TRANSMISSION
    g_diffuse_transmission = u_diffuse_transmission * vec4(diffuse_transmission_color_map(v).rgb, diffuse_transmission_map(v).a);
    g_diffuse_transmission.rgb *= exp(-u_absorption * (u_thickness * thickness_map(v).g));
#endif
#ifdef IRIDESCENCE
    g_iridescence = vec2(u_iridescence.x * iridescence_map(v).r, mix(u_iridescence.z, u_iridescence.w, iridescence_thickness_map(v).g));
#endif
#ifdef ANISOTROPY
    vec3 anisotropy = vec3(1.0, 0.0, 1.0);
#ifdef HAS_ANISOTROPY_MAP
    anisotropy = anisotropy_map(v).rgb * vec3(2.0, 2.0, 1.0) - vec3(1.0, 1.0, 0.0);
#endif
    vec3 along = g_tangent_frame * vec3(mat2(u_anisotropy.xy, -u_anisotropy.y, u_anisotropy.x) * anisotropy.xy, 0.0);
    g_anisotropy = vec4(safe_normalize(along - s.normal * dot(along, s.normal)), u_anisotropy.z * anisotropy.z);
#endif
}
#endif

// The split-sum table: the weights of F0 and F90 in the single-scattering albedo, and the albedo of sheen.
vec3 albedo_weights(float n_dot_v, float roughness) {
    vec2 size = vec2(textureSize(u_brdf_table, 0));
    return textureLod(u_brdf_table, (vec2(sqrt(n_dot_v), roughness) * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

struct Bsdf {
    vec3 normal;
    vec3 to_eye;
    float n_dot_v;
    float alpha;
    vec3 f0, f90;  // They include the gain from multiple scattering.
    vec3 diffuse_albedo;
    vec3 specular_albedo;
    vec3 transmittance;
    vec3 back_albedo;  // For diffuse light from behind.
    vec3 color;
    float coat_albedo;
    vec3 sheen_albedo;
};

Bsdf make_bsdf(Surface s, vec3 to_eye) {
    Bsdf bsdf;
    bsdf.normal = s.normal;
    bsdf.to_eye = to_eye;
    bsdf.n_dot_v = clamp(dot(s.normal, to_eye), 1e-3, 1.0);
    bsdf.alpha = square(saturate(s.roughness));
    bsdf.color = s.color;

    vec2 weights = albedo_weights(bsdf.n_dot_v, saturate(s.roughness)).xy;
    vec3 metal_f0 = min(s.color, 1.0), metal_f90 = vec3(1.0);
    vec3 dielectric_f0 = g_dielectric.rgb, dielectric_f90 = vec3(g_dielectric.a);
    vec3 metal = s.metallic * multiple_scattering_gain(metal_f0, 1.0, weights.x + weights.y);
    vec3 gain = multiple_scattering_gain(dielectric_f0, g_dielectric.a, weights.x + weights.y);
#ifdef IRIDESCENCE
    // The thin film's Fresnel term is taken at the view's angle, and stands for all angles.
    vec3 on_metal = thin_film_fresnel(bsdf.n_dot_v, u_iridescence.y, g_iridescence.y, metal_f0);
    vec3 on_dielectric = thin_film_fresnel(bsdf.n_dot_v, u_iridescence.y, g_iridescence.y, dielectric_f0);
    metal_f0 = mix(metal_f0, on_metal, g_iridescence.x);
    metal_f90 = mix(metal_f90, on_metal, g_iridescence.x);
    dielectric_f0 = mix(dielectric_f0, on_dielectric, g_iridescence.x);
    dielectric_f90 = mix(dielectric_f90, on_dielectric, g_iridescence.x);
#endif

    // What the layers on top let through.
    float layer_transmittance = 1.0;
#ifdef CLEARCOAT
    bsdf.coat_albedo = g_clearcoat.x * dot(vec2(0.04, 1.0), albedo_weights(clamp(dot(g_clearcoat_normal, to_eye), 1e-3, 1.0), g_clearcoat.y).xy);
    layer_transmittance -= bsdf.coat_albedo;
#endif
#ifdef SHEEN
    bsdf.sheen_albedo = layer_transmittance * g_sheen.rgb * albedo_weights(bsdf.n_dot_v, g_sheen.a).z;
    layer_transmittance -= max_component(bsdf.sheen_albedo);
#endif
    vec3 dielectric = (1.0 - s.metallic) * gain;
    bsdf.f0 = layer_transmittance * (metal * metal_f0 + dielectric * dielectric_f0);
    bsdf.f90 = layer_transmittance * (metal * metal_f90 + dielectric * dielectric_f90);
    bsdf.specular_albedo = bsdf.f0 * weights.x + bsdf.f90 * weights.y;
    bsdf.diffuse_albedo = layer_transmittance * s.color * (1.0 - s.metallic) * (1.0 - max_component(gain * (dielectric_f0 * weights.x + dielectric_f90 * weights.y)));
#ifdef TRANSMISSION
    bsdf.transmittance = bsdf.diffuse_albedo * g_transmission.x;
    bsdf.diffuse_albedo -= bsdf.transmittance;
    bsdf.color -= s.color * g_transmission.x * (1.0 - s.metallic);
#endif
#ifdef DIFFUSE_TRANSMISSION
    float scattered = g_diffuse_transmission.a * (1.0 - s.metallic) * (1.0 - g_transmission.x);
    bsdf.back_albedo = layer_transmittance * g_diffuse_transmission.rgb * scattered * (1.0 - max_component(gain * (dielectric_f0 * weights.x + dielectric_f90 * weights.y)));
    bsdf.diffuse_albedo *= 1.0 - g_diffuse_transmission.a;
    bsdf.color += (g_diffuse_transmission.rgb - s.color) * scattered;
#endif
    return bsdf;
}

// A light's own size widens its highlight. Without any, a perfect mirror would not show it.
float widen_for_light_size(float alpha, float light_size) { return max(length(vec2(alpha, light_size)), 2e-3); }

float ggx_lobe(vec3 normal, vec3 halfway, float n_dot_l, float n_dot_v, float alpha) {
    return ggx_distribution(normal, halfway, alpha) * ggx_visibility(n_dot_l, n_dot_v, alpha);
}

vec3 evaluate_bsdf(Bsdf bsdf, vec3 to_light, float light_size) {
    float n_dot_l = saturate(dot(bsdf.normal, to_light));
    vec3 halfway = safe_normalize(to_light + bsdf.to_eye);
    float grazing = schlick_weight(dot(halfway, to_light));
    float alpha = widen_for_light_size(bsdf.alpha, light_size);
#ifdef ANISOTROPY
    mat3 frame = mat3(g_anisotropy.xyz, cross(bsdf.normal, g_anisotropy.xyz), bsdf.normal);
    float lobe = anisotropic_lobe(frame, to_light, bsdf.to_eye, vec2(mix(alpha, 1.0, square(g_anisotropy.w)), alpha));
#else
    float lobe = ggx_lobe(bsdf.normal, halfway, n_dot_l, bsdf.n_dot_v, alpha);
#endif
    vec3 light = bsdf.diffuse_albedo + mix(bsdf.f0, bsdf.f90, grazing) * lobe;
#ifdef SHEEN
    light += g_sheen.rgb * sheen_lobe(dot(bsdf.normal, halfway), n_dot_l, bsdf.n_dot_v, max(square(g_sheen.a), 0.005));
#endif
    light = n_dot_l > 0.0 ? light * n_dot_l : vec3(0.0);
#ifdef DIFFUSE_TRANSMISSION
    light += bsdf.back_albedo * saturate(-dot(bsdf.normal, to_light));
#endif
#ifdef CLEARCOAT
    vec2 cosines = clamp(vec2(dot(g_clearcoat_normal, to_light), dot(g_clearcoat_normal, bsdf.to_eye)), vec2(0.0, 1e-3), vec2(1.0));
    light += g_clearcoat.x * mix(0.04, 1.0, grazing) * cosines.x *
             ggx_lobe(g_clearcoat_normal, halfway, cosines.x, cosines.y, widen_for_light_size(square(g_clearcoat.y), light_size));
#endif
    return light;
}

vec3 evaluate_indirect_light(Bsdf bsdf) {
    vec3 bent_normal = bsdf.normal;
#ifdef ANISOTROPY
    // McAuley, "Rendering the World of Far Cry 4", 2015: the normal is bent toward the view, along the anisotropy.
    vec3 across = cross(bsdf.normal, g_anisotropy.xyz);
    bent_normal = safe_normalize(mix(safe_normalize(cross(cross(across, bsdf.to_eye), across)), bsdf.normal, square(square(1.0 - g_anisotropy.w * (1.0 - sqrt(bsdf.alpha))))));
#endif
    vec3 matte_albedo = bsdf.diffuse_albedo;
#ifdef SHEEN
    matte_albedo += bsdf.sheen_albedo;
    bsdf.color += bsdf.sheen_albedo;
#endif
    vec3 light = bsdf.color * ambient_light() + indirect_diffuse(matte_albedo, bsdf.normal) +
                 indirect_specular(bsdf.specular_albedo, lobe_direction(bent_normal, bsdf.to_eye, bsdf.alpha), bsdf.alpha);
#ifdef DIFFUSE_TRANSMISSION
    light += indirect_diffuse(bsdf.back_albedo, -bsdf.normal);
#endif
#ifdef CLEARCOAT
    float coat_alpha = square(g_clearcoat.y);
    light += indirect_specular(vec3(bsdf.coat_albedo), lobe_direction(g_clearcoat_normal, bsdf.to_eye, coat_alpha), coat_alpha);
#endif
    return light;
}

#if defined(TRANSMISSION) && defined(OUTPUT_COLOR)
#include "materials/reflection_refraction.glsl"

// The ray is bent where it enters, and taken to leave after `thickness`.
void add_reflection_and_refraction(Surface s, inout ViewSample sum) {
    vec3 to_eye = direction_to_eye(s.position);
    vec3 weight = make_bsdf(s, to_eye).transmittance * exp(-u_absorption * g_transmission.y);
    float blur = 0.5 * square(s.roughness) * saturate(3.0 - 3.0 * u_transmission.y);
#ifdef BRIGHT_FIELD
    // Near its outline, glass bends and mirrors rays so far that they miss the backdrop. See render/rays/traced_image.cpp.
    float on_backdrop = smoothstep(0.1, 0.52, abs(dot(s.normal, to_eye)));
    sum.light += weight * (1.0 - on_backdrop) * 0.25 * environment_specular(reflect(-to_eye, s.normal), square(s.roughness));
    weight *= on_backdrop;
#endif
#ifdef DISPERSION
    for (int i = 0; i < 3; ++i)
        add_refracted(sum, weight * mat3(1.0)[i], s.position + refract(-to_eye, s.normal, u_refraction_ratios[i]) * g_transmission.y, blur);
#else
    vec3 bent = g_transmission.y > 0.0 ? refract(-to_eye, s.normal, u_transmission.y) : -to_eye;
    add_refracted(sum, weight, s.position + bent * g_transmission.y, blur);
#endif
}
#endif
