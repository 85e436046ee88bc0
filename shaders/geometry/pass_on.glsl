// Hands a vertex to the next stage. The last stage before the fragment shader also projects it.
#include "geometry/vertex.glsl"
#include "view.glsl"

#if !defined(STAGE_GEOMETRY) && (defined(HAS_GEOMETRY_STAGE) || (defined(STAGE_VERTEX) && defined(TESSELLATED)))
out Varyings { VERTEX_VARYINGS } next;
void pass_on(Vertex v) { STORE_VERTEX(next, v); }
#else

out Varyings { FRAGMENT_VARYINGS } next;

#if defined(SHADING_VERTEX) && defined(OUTPUT_COLOR)
#define SHADING_IN_VERTEX_STAGE
#include "lighting/shade.glsl"
#endif

uniform float u_ink_width;     // Pixels.
uniform vec4 u_lightmap_cell;  // Scale and offset from the second texture coordinates to clip space.

vec4 clip_position(Vertex v) {
#ifdef OUTPUT_LIGHTMAP
    return vec4(v.uv1 * u_lightmap_cell.xy + u_lightmap_cell.zw, 0.5, 1.0);
#endif
    vec4 clip = u_render_to_clip * vec4(v.position, 1.0);
#ifdef INK
    // The back faces, swollen by a few pixels, show around the outline.
    vec4 outward = u_render_to_clip * vec4(v.swell, 0.0);
    vec2 way = unit(vec3((outward.xy - clip.xy / clip.w * outward.w) * u_view_size, 0.0)).xy;
    clip.xy += way * (2.0 * u_ink_width * min(length(v.swell), 1.4) * clip.w) / u_view_size;
#endif
    return clip;
}

void pass_on(Vertex v) {
    STORE_VERTEX(next, v);
    next.corner = v.position;
    gl_Position = clip_position(v);
#ifdef SHADING_IN_VERTEX_STAGE
    gouraud_light(v.position, unit(v.normal), next.front_diffuse, next.front_specular);
    gouraud_light(v.position, -unit(v.normal), next.back_diffuse, next.back_specular);
#endif
}
#endif
