// Hands a vertex to the next stage. The last stage before the fragment shader also projects it.
#include "geometry/vertex.glsl"
#include "view.glsl"

#ifndef LAST_STAGE
out Varyings { VERTEX_VARYINGS } next;
void pass_on(Vertex v) { STORE_VERTEX(next, v); }
#else

out Varyings { FRAGMENT_VARYINGS } next;
invariant gl_Position;

#if defined(SHADING_VERTEX) && defined(OUTPUT_COLOR)
#define SHADING_IN_VERTEX_STAGE
#include "lighting/shade.glsl"
#endif

void pass_on(Vertex v) {
    STORE_VERTEX(next, v);
    next.corner = v.position;
    gl_Position = u_render_to_clip * vec4(v.position, 1.0);
#ifdef SHADING_IN_VERTEX_STAGE
    gouraud_light(v.position, unit(v.normal), next.front_diffuse, next.front_specular);
    gouraud_light(v.position, -unit(v.normal), next.back_diffuse, next.back_specular);
#endif
}
#endif
