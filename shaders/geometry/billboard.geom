// A square that faces the view, for each point.
#include "geometry/cull.glsl"
#include "geometry/write_vertex.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
in Varyings { VERTEX_VARYINGS } stage_in[];

uniform float u_sprite_size;

void main() {
    Vertex v = LOAD_VERTEX(stage_in[0]);
    if (v.color.a <= 0.0 || is_culled(v.position)) return;
    vec3 middle = v.position;
    vec3 to_eye = direction_to_eye(middle);
    vec3 right = perpendicular(to_eye), up = cross(to_eye, right);
    for (int i = 0; i < 4; ++i) {
        v.uv = vec2(i & 1, i >> 1);
        vec3 offset = right * (v.uv.x - 0.5) + up * (v.uv.y - 0.5);
        v.position = middle + offset * u_sprite_size;
        v.normal = to_eye + 2.0 * offset;
        v.tangent = vec4(right, 1.0);
        write_vertex(v);
        EmitVertex();
    }
}
