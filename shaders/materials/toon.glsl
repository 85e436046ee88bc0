#include "lib/color.glsl"
#include "lighting/surroundings.glsl"

uniform vec3 u_specular;
uniform float u_shininess;
uniform float u_bands;
uniform float u_rim;

void fill_surface(Vertex v, vec3 tint, inout Surface s) {
    s.specular = u_specular;
    s.shininess = u_shininess;
}

struct Reflector {
    Surface surface;
    vec3 to_eye;
};

Reflector reflector(Surface s, vec3 to_eye) { return Reflector(s, to_eye); }

float banded(float light) { return ceil(light * u_bands - 1e-4) / u_bands; }
float rim(Reflector r) { return u_rim * step(dot(r.surface.normal, r.to_eye), 0.3); }

vec3 reflect_light(Reflector r, vec3 to_light, float light_size) {
    float n_dot_l = dot(r.surface.normal, to_light);
    float highlight = step(0.5, pow(clamp(dot(reflect(-r.to_eye, r.surface.normal), to_light), 1e-30, 1.0), r.surface.shininess));
    return n_dot_l > 0.0 ? r.surface.color * banded(n_dot_l) + r.surface.specular * highlight + rim(r) : vec3(0.0);
}

// The environment's own light is banded, and its shadows are not, so that they still average out.
vec3 reflect_surroundings(Reflector r) {
    float open = luminance(environment_diffuse(r.surface.normal));
    float gain = open > 0.0 ? max(round(open * u_bands), 0.5) / (u_bands * max(open, 0.1)) : 0.0;
    return r.surface.color * ambient_light() + diffuse_surroundings(r.surface.color * gain, r.surface.normal);
}
