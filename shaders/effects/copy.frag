uniform sampler2D u_image;

in vec2 v_uv;
out vec4 o_color;

void main() { o_color = textureLod(u_image, v_uv, 0.0); }
