// Phong, "Illumination for Computer Generated Pictures", 1975.
#include "lighting/surroundings.glsl"

uniform vec3 u_ambient;
uniform vec3 u_specular;
uniform float u_shininess;
uniform float u_metal;
uniform vec3 u_mirroring;  // Reflectivity, refractivity, and 1 / the index of refraction.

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
    vec2 place = equirect_place(direction);
    return reflection_map_at(vec2(place.x, 1.0 - place.y), u_sample_width * length(fwidth(direction)) / (4.0 * PI)).rgb;
#else
    return whole_environment(direction, 1e-6);
#endif
}
#endif

void fill_surface(Vertex v, vec3 tint, inout Surface s) {
    vec3 metal_tint = mix(vec3(1.0), s.color, u_metal);
    s.ambient = u_ambient * tint;
    s.specular = u_specular * metal_tint;
    s.shininess = u_shininess;
#if defined(ENVIRONMENT_MAPPED) && defined(OUTPUT_COLOR)
    vec3 ray = -direction_to_eye(s.position);
    vec3 bent = refract(ray, s.normal, u_mirroring.z);
    s.emissive += u_mirroring.x * metal_tint * mapped_environment(reflect(ray, s.normal));
    s.emissive += (1.0 - u_mirroring.x) * u_mirroring.y * s.color * mapped_environment(bent == vec3(0.0) ? reflect(ray, s.normal) : bent);
    s.color *= (1.0 - u_mirroring.x) * (1.0 - u_mirroring.y);
    s.ambient *= (1.0 - u_mirroring.x) * (1.0 - u_mirroring.y);
#endif
}
#endif

struct Reflector {
    Surface surface;
    vec3 mirror_direction;
};

Reflector reflector(Surface s, vec3 to_eye) { return Reflector(s, reflect(-to_eye, s.normal)); }

vec3 reflect_light(Reflector r, vec3 to_light, float light_size) {
    float n_dot_l = dot(r.surface.normal, to_light);
    float highlight = pow(clamp(dot(r.mirror_direction, to_light), 1e-30, 1.0), r.surface.shininess);
    return n_dot_l > 0.0 ? r.surface.color * n_dot_l + r.surface.specular * highlight : vec3(0.0);
}

vec3 reflect_surroundings(Reflector r) {
    // The sum over a sphere of lights: the highlight's lobe covers 2 / (shininess + 1) of what the cosine does, and is
    // about as wide as a GGX lobe of this alpha.
    float alpha = min(inversesqrt(2.0 * r.surface.shininess + 1.0), 1.0);
    return r.surface.ambient * ambient_light() + diffuse_surroundings(r.surface.color, r.surface.normal) +
           glossy_surroundings(r.surface.specular * 2.0 / (r.surface.shininess + 1.0), r.mirror_direction, alpha);
}
