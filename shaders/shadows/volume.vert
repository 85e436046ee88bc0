in vec3 a_position;
in mat4 a_instance;

uniform mat4 u_mesh_to_render;

void main() { gl_Position = u_mesh_to_render * (a_instance * vec4(a_position, 1.0)); }
