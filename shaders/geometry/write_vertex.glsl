// Writes a vertex for the next stage. The last stage before the fragment shader also projects it.
#include "geometry/vertex.glsl"
#include "globals.glsl"
#include "view.glsl"

#if !defined(STAGE_GEOMETRY) && (defined(HAS_GEOMETRY_STAGE) || (defined(STAGE_VERTEX) && defined(TESSELLATED)))
out Varyings { VERTEX_VARYINGS } stage_out;
void write_vertex(Vertex v) { STORE_VERTEX(stage_out, v); }
#else

out Varyings { FRAGMENT_VARYINGS } stage_out;

#if defined(SHADING_VERTEX) && defined(OUTPUT_COLOR) && !defined(WIREFRAME)
#define SHADING_IN_VERTEX_STAGE
#include "lighting/shade.glsl"
#endif

#ifdef OUTPUT_TRIANGLES
#include "geometry/projection.glsl"
#endif

uniform float u_outline_width;     // Pixels.
uniform vec4 u_lightmap_cell;  // Scale and offset from the second texture coordinates to clip space.

vec4 clip_position(Vertex v) {
#ifdef OUTPUT_LIGHTMAP
    return vec4(v.uv1 * u_lightmap_cell.xy + u_lightmap_cell.zw, 0.5, 1.0);
#endif
    vec4 clip = u_render_to_clip * vec4(v.position, 1.0);
#ifdef OUTLINE_HULL
    // An inverted hull: the back faces are extruded by a few pixels, and show around the silhouette.
    vec4 outward = u_render_to_clip * vec4(v.extrusion, 0.0);
    vec2 direction = safe_normalize(vec3((outward.xy - clip.xy / clip.w * outward.w) * u_view_size, 0.0)).xy;
    clip.xy += direction * (2.0 * u_outline_width * min(length(v.extrusion), 1.4) * clip.w) / u_view_size;
#endif
    return clip;
}

void write_vertex(Vertex v) {
#if defined(STAGE_GEOMETRY) && defined(FRAGMENT_LIST)
    gl_PrimitiveID = 16 * gl_PrimitiveIDIn + g_written_vertices++;  // No geometry shader writes more than 16.
#endif
#if defined(OUTPUT_TRIANGLES) && defined(PROJECTION)
    v.uv = projected_uv(v.local_position, v.local_normal);
#endif
    STORE_VERTEX(stage_out, v);
    stage_out.provoking_position = v.position;
    gl_Position = clip_position(v);
#ifdef SHADING_IN_VERTEX_STAGE
    gouraud_light(v.position, safe_normalize(v.normal), stage_out.front_diffuse, stage_out.front_specular);
    gouraud_light(v.position, -safe_normalize(v.normal), stage_out.back_diffuse, stage_out.back_specular);
#endif
}
#endif
