#version 330
in vec3 position, normal;
uniform vec3 paint;
uniform float glow = 0.0;
layout(location = 0) out vec3 out_position;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec4 out_paint;

void main() {
    out_position = position;
    out_normal = normalize(normal);
    out_paint = vec4(paint, glow);
}
