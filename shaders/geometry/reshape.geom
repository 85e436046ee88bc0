#include "geometry/reshape.glsl"

layout(triangle_strip, max_vertices = 3) out;

void main() {
    if (!load_triangle()) return;
    for (int i = 0; i < 3; ++i) {
        write_vertex(g_corners[i]);
        EmitVertex();
    }
}
