// A white Lambertian surface, whose light is what a lightmap holds.
#define WITHOUT_BOUNCE
#include "lighting/surroundings.glsl"

void fill_surface(Vertex v, vec3 tint, inout Surface s) {}

#define Reflector vec3
Reflector reflector(Surface s, vec3 to_eye) { return s.normal; }
vec3 reflect_light(Reflector normal, vec3 to_light, float light_size) { return vec3(saturate(dot(normal, to_light))); }
vec3 reflect_surroundings(Reflector normal) { return ambient_light() + diffuse_surroundings(vec3(1.0), normal); }
