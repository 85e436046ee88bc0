#include "geometry/reshape.glsl"

layout(line_strip, max_vertices = 6) out;

uniform float u_normal_length;

void main() {
    if (!load_triangle()) return;
    for (int i = 0; i < 3; ++i) {
        Vertex v = g_corners[i];
        write_vertex(v);
        EmitVertex();
        v.position += safe_normalize(v.normal) * u_normal_length;
        write_vertex(v);
        EmitVertex();
        EndPrimitive();
    }
}
