#include "lib/color.glsl"
#include "lighting/indirect.glsl"

uniform vec3 u_specular;
uniform float u_shininess;
uniform float u_bands;
uniform float u_rim;

void fill_surface(Vertex v, vec3 tint, inout Surface s) {
    s.specular = u_specular;
    s.shininess = u_shininess;
}

struct Bsdf {
    Surface surface;
    vec3 to_eye;
};

Bsdf make_bsdf(Surface s, vec3 to_eye) { return Bsdf(s, to_eye); }

float banded(float light) { return ceil(light * u_bands - 1e-4) / u_bands; }
float rim(Bsdf bsdf) { return u_rim * step(dot(bsdf.surface.normal, bsdf.to_eye), 0.3); }

vec3 evaluate_bsdf(Bsdf bsdf, vec3 to_light, float light_size) {
    float n_dot_l = dot(bsdf.surface.normal, to_light);
    float highlight = step(0.5, pow(clamp(dot(reflect(-bsdf.to_eye, bsdf.surface.normal), to_light), 1e-30, 1.0), bsdf.surface.shininess));
    return n_dot_l > 0.0 ? bsdf.surface.color * banded(n_dot_l) + bsdf.surface.specular * highlight + rim(bsdf) : vec3(0.0);
}

// The environment's light is quantised into bands before its shadows apply, so that their samples still average out.
#define BANDS_ENVIRONMENT
float environment_gain(vec3 normal) {
    float open = luminance(environment_diffuse(normal));
    return open > 0.0 ? max(round(open * u_bands), 0.5) / (u_bands * max(open, 0.1)) : 1.0;
}

vec3 evaluate_indirect_light(Bsdf bsdf) {
    return bsdf.surface.color * ambient_light() + indirect_diffuse(bsdf.surface.color * environment_gain(bsdf.surface.normal), bsdf.surface.normal);
}
