#include "geometry/reshape.glsl"

layout(triangle_strip, max_vertices = 3) out;

void main() {
    if (!load_triangle()) return;
    for (int i = 0; i < 3; ++i) {
        pass_on(g_corners[i]);
        EmitVertex();
    }
}
