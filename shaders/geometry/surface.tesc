// Splits each edge by its length in the camera's image, whichever view is being drawn. An edge's level depends on its
// two ends alone, so neighbours agree.
#include "geometry/vertex.glsl"
#include "view.glsl"

layout(vertices = 3) out;
in Varyings { VERTEX_VARYINGS } stage_in[];
out Varyings { VERTEX_VARYINGS } stage_out[];

uniform float u_edge_pixels;

float edge_level(vec3 a, vec3 b) {
    precise float level = distance(a, b) / (u_edge_pixels * pixel_size_at(0.5 * (a + b)));
    return clamp(level, 1.0, 64.0);
}

void main() {
    Vertex v = LOAD_VERTEX(stage_in[gl_InvocationID]);
    STORE_VERTEX(stage_out[gl_InvocationID], v);
#ifdef OUTPUT_MOTION
    stage_out[gl_InvocationID].motion = stage_in[gl_InvocationID].motion;
#endif
    vec3 levels = vec3(edge_level(stage_in[1].position, stage_in[2].position), edge_level(stage_in[2].position, stage_in[0].position),
                       edge_level(stage_in[0].position, stage_in[1].position));
    gl_TessLevelOuter[0] = levels.x;
    gl_TessLevelOuter[1] = levels.y;
    gl_TessLevelOuter[2] = levels.z;
    gl_TessLevelInner[0] = max_component(levels);
}
