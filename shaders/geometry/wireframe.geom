// Edges of any width. A band at an edge's own depth sinks into a steep triangle, so the triangle itself is drawn too, and
// keeps only the pixels near its edges (Baerentzen et al., "Single-pass Wireframe Rendering", 2006).
#include "geometry/reshape.glsl"

layout(triangle_strip, max_vertices = 15) out;

uniform float u_wire_width;  // Pixels.

// Its product with (pixel, 1) is the distance from the edge. In homogeneous form, an end may lie behind the eye.
vec3 edge_line(vec4 a, vec4 b) {
    vec3 line = cross(safe_normalize(a.xyw), safe_normalize(b.xyw));
    line = vec3(2.0 * line.xy / u_view_size, line.z - line.x - line.y);
    return line / max(length(line.xy), 1e-30);
}

void emit(Vertex v, vec4 clip, mat3 edges) {
    write_vertex(v);
    gl_Position = clip;
    stage_out.edge0 = edges[0];
    stage_out.edge1 = edges[1];
    stage_out.edge2 = edges[2];
    EmitVertex();
}

void emit_band(Vertex from, Vertex to, vec4 a, vec4 b) {
    float nearest = 1e-4 * max(a.w, b.w);
    if (nearest <= 0.0) return;
    if (a.w < nearest) a = mix(a, b, (nearest - a.w) / (b.w - a.w));
    if (b.w < nearest) b = mix(b, a, (nearest - b.w) / (a.w - b.w));
    vec2 along = safe_normalize(vec3((b.xy / b.w - a.xy / a.w) * u_view_size, 0.0)).xy * u_wire_width;
    for (int i = 0; i < 4; ++i) {
        vec4 end = i < 2 ? a : b;
        vec2 offset = (i < 2 ? -along : along) + vec2(-along.y, along.x) * (i % 2 == 0 ? 1.0 : -1.0);
        emit(i < 2 ? from : to, end + vec4(offset / u_view_size * end.w, 0.0, 0.0), mat3(0.0));
    }
    EndPrimitive();
}

void main() {
    if (!load_triangle()) return;
    vec4 clip[3] = {clip_position(g_corners[0]), clip_position(g_corners[1]), clip_position(g_corners[2])};
#ifdef ONE_SIDED
    if (determinant(mat3(safe_normalize(clip[0].xyw), safe_normalize(clip[1].xyw), safe_normalize(clip[2].xyw))) * u_handedness * u_view_handedness < 0.0) return;
#endif
    mat3 edges = mat3(edge_line(clip[0], clip[1]), edge_line(clip[1], clip[2]), edge_line(clip[2], clip[0]));
    for (int i = 0; i < 3; ++i) emit(g_corners[i], clip[i], edges);
    EndPrimitive();
    for (int i = 0; i < 3; ++i) emit_band(g_corners[i], g_corners[(i + 1) % 3], clip[i], clip[(i + 1) % 3]);
}
