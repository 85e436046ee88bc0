#version 330
in vec2 uv;
uniform sampler2D image;
out vec3 excess;

void main() { excess = max(texture(image, uv).rgb - 1.0, 0.0); }
