#include "globals.glsl"

#define UNLIT
#define FOG_IN_REFLECTION

void fill_surface(Vertex v, vec3 tint, inout Surface s) {
    g_tint = s.color;
    s.color = vec3(0.0);
}

#ifdef OUTPUT_COLOR
#include "materials/reflection_refraction.glsl"

void add_reflection_and_refraction(Surface s, inout ViewSample sum) {
    add_reflected(sum, g_tint, vec3(0.0), reflect(-direction_to_eye(s.position), s.normal));
}
#endif
