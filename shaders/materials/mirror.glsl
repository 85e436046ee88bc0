#define UNLIT
#define FOG_IS_IN_OTHER_VIEWS

vec3 g_tint;

void fill_surface(Vertex v, vec3 tint, inout Surface s) {
    g_tint = s.color;
    s.color = vec3(0.0);
}

#ifdef OUTPUT_COLOR
#include "materials/other_views.glsl"

void add_other_views(Surface s, inout Glimpse sum) {
    add_reflected(sum, g_tint, vec3(0.0), reflect(-direction_to_eye(s.position), s.normal));
}
#endif
