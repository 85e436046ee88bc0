#version 330
in vec3 a_position, a_normal;
uniform mat4 u_model, u_view_projection;
uniform mat3 u_world_normal_matrix;
out vec3 position, normal;

void main() {
    position = (u_model * vec4(a_position, 1)).xyz;
    normal = u_world_normal_matrix * a_normal;
    gl_Position = u_view_projection * vec4(position, 1);
}
