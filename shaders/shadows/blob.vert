#include "view.glsl"

in vec4 a_blob;  // Its centre on the ground, and its radius.
in float a_strength;

uniform vec3 u_ground_normal;

out vec3 v_blob;

void main() {
    v_blob = vec3(2.0 * vec2(gl_VertexID == 1 || gl_VertexID == 2 || gl_VertexID == 4, gl_VertexID == 2 || gl_VertexID > 3) - 1.0, a_strength);
    vec3 along = perpendicular(u_ground_normal);
    gl_Position = u_render_to_clip * vec4(a_blob.xyz + mat2x3(along, cross(u_ground_normal, along)) * v_blob.xy * a_blob.w, 1.0);
}
