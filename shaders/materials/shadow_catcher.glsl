// A shadow catcher is black, and its alpha is the share of light that shadows take from a white Lambertian surface.
#define CATCHES_SHADOWS
#include "lighting/indirect.glsl"

void fill_surface(Vertex v, vec3 tint, inout Surface s) {}

#define Bsdf vec3
Bsdf make_bsdf(Surface s, vec3 to_eye) { return s.normal; }
vec3 evaluate_bsdf(Bsdf normal, vec3 to_light, float light_size) { return vec3(saturate(dot(normal, to_light))); }
vec3 evaluate_indirect_light(Bsdf normal) { return ambient_light() + indirect_diffuse(vec3(1.0), normal); }
