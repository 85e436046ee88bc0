// Phong, "Illumination for Computer Generated Pictures", 1975.
#include "lighting/indirect.glsl"

uniform vec3 u_ambient;
uniform vec3 u_specular;
uniform float u_shininess;
uniform float u_metal;
uniform vec3 u_environment_mapping;  // Reflectivity, refractivity, and 1 / the index of refraction.

#ifdef STAGE_SURFACE
#ifdef ENVIRONMENT_MAPPED
#ifdef REFLECTION_CUBE
uniform samplerCube u_reflection_cube;
#endif

// Blinn and Newell, "Texture and Reflection in Computer Generated Images", 1976.
vec3 mapped_environment(vec3 direction) {
#if defined(REFLECTION_CUBE)
    return texture(u_reflection_cube, direction).rgb;
#elif defined(HAS_REFLECTION_MAP)
    vec2 uv = equirect_uv(direction);
    return reflection_map_at(vec2(uv.x, 1.0 - uv.y), u_sample_width * length(fwidth(direction)) / (4.0 * PI)).rgb;
#else
    return environment_with_sun(direction, 1e-6);
#endif
}
#endif

void fill_surface(Vertex v, vec3 tint, inout Surface s) {
    vec3 metal_tint = mix(vec3(1.0), s.color, u_metal);
    s.ambient = u_ambient * tint;
    s.specular = u_specular * metal_tint;
    s.shininess = u_shininess;
#if defined(ENVIRONMENT_MAPPED) && defined(OUTPUT_COLOR)
#if !defined(TRACED) || defined(OWN_REFLECTION)
    vec3 ray = -direction_to_eye(s.position);
    vec3 bent = refract(ray, s.normal, u_environment_mapping.z);
    s.emissive += u_environment_mapping.x * metal_tint * mapped_environment(reflect(ray, s.normal));
    s.emissive += (1.0 - u_environment_mapping.x) * u_environment_mapping.y * s.color * mapped_environment(bent == vec3(0.0) ? reflect(ray, s.normal) : bent);
#endif
    g_tint = s.color;
    s.color *= (1.0 - u_environment_mapping.x) * (1.0 - u_environment_mapping.y);
    s.ambient *= (1.0 - u_environment_mapping.x) * (1.0 - u_environment_mapping.y);
#endif
}
#endif

struct Bsdf {
    Surface surface;
    vec3 mirror_direction;
};

Bsdf make_bsdf(Surface s, vec3 to_eye) { return Bsdf(s, reflect(-to_eye, s.normal)); }

vec3 evaluate_bsdf(Bsdf bsdf, vec3 to_light, float light_size) {
    float n_dot_l = dot(bsdf.surface.normal, to_light);
    float highlight = pow(clamp(dot(bsdf.mirror_direction, to_light), 1e-30, 1.0), bsdf.surface.shininess);
    return n_dot_l > 0.0 ? bsdf.surface.color * n_dot_l + bsdf.surface.specular * highlight : vec3(0.0);
}

vec3 evaluate_indirect_light(Bsdf bsdf) {
    // Integrated over the sphere, the highlight's lobe is 2 / (shininess + 1) times the cosine lobe. It is about as
    // wide as a GGX lobe of this alpha.
    float alpha = min(inversesqrt(2.0 * bsdf.surface.shininess + 1.0), 1.0);
    return bsdf.surface.ambient * ambient_light() + indirect_diffuse(bsdf.surface.color, bsdf.surface.normal) +
           indirect_specular(bsdf.surface.specular * 2.0 / (bsdf.surface.shininess + 1.0), bsdf.mirror_direction, alpha);
}
