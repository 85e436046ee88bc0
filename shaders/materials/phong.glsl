// Phong, "Illumination for Computer Generated Pictures", 1975.
#include "lighting/surroundings.glsl"

uniform vec3 u_ambient;
uniform vec3 u_specular;
uniform float u_shininess;

#ifdef STAGE_SURFACE
void fill_surface(Vertex v, vec3 tint, inout Surface s) {
    s.ambient = u_ambient * tint;
    s.specular = u_specular;
    s.shininess = u_shininess;
}
#endif

struct Reflector {
    Surface surface;
    vec3 mirror_direction;
};

Reflector reflector(Surface s, vec3 to_eye) { return Reflector(s, reflect(-to_eye, s.normal)); }

vec3 reflect_light(Reflector r, vec3 to_light) {
    float n_dot_l = dot(r.surface.normal, to_light);
    float highlight = pow(clamp(dot(r.mirror_direction, to_light), 1e-30, 1.0), r.surface.shininess);
    return n_dot_l > 0.0 ? r.surface.color * n_dot_l + r.surface.specular * highlight : vec3(0.0);
}

vec3 reflect_surroundings(Reflector r) {
    vec3 light = r.surface.ambient * u_ambient_light;
#ifdef ENVIRONMENT
    // The sum over a sphere of lights: the highlight's lobe covers 2 / (shininess + 1) of what the cosine does, and is
    // about as wide as a GGX lobe of this alpha.
    float alpha = min(inversesqrt(2.0 * r.surface.shininess + 1.0), 1.0);
    light += r.surface.color * environment_diffuse(r.surface.normal) +
             r.surface.specular * environment_glossy(r.mirror_direction, alpha) * 2.0 / (r.surface.shininess + 1.0);
#endif
    return light * r.surface.occlusion;
}
