// Splits each edge by its length in the camera's image, whichever view is being drawn. An edge's level depends on its
// two ends alone, so neighbours agree.
#include "geometry/vertex.glsl"
#include "view.glsl"

layout(vertices = 3) out;
in Varyings { VERTEX_VARYINGS } previous[];
out Varyings { VERTEX_VARYINGS } next[];

uniform float u_edge_pixels;

float edge_level(vec3 a, vec3 b) {
    precise float level = distance(a, b) / (u_edge_pixels * pixel_size_at(0.5 * (a + b)));
    return clamp(level, 1.0, 64.0);
}

void main() {
    Vertex v = LOAD_VERTEX(previous[gl_InvocationID]);
    STORE_VERTEX(next[gl_InvocationID], v);
    vec3 levels = vec3(edge_level(previous[1].position, previous[2].position), edge_level(previous[2].position, previous[0].position),
                       edge_level(previous[0].position, previous[1].position));
    gl_TessLevelOuter[0] = levels.x;
    gl_TessLevelOuter[1] = levels.y;
    gl_TessLevelOuter[2] = levels.z;
    gl_TessLevelInner[0] = largest(levels);
}
