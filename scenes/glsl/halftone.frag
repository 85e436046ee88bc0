#version 330
uniform sampler2D image;
uniform vec2 u_resolution;
in vec2 uv;
out vec4 color;

void main() {
    vec3 seen = texture(image, uv).rgb;
    vec2 cell = mat2(1, 1, -1, 1) * (uv * u_resolution / u_resolution.y) * 36.0;
    float radius = 0.62 * sqrt(1.0 - dot(seen, vec3(0.3, 0.6, 0.1)));
    float ink = 1.0 - smoothstep(radius - 0.12, radius + 0.12, length(fract(cell) - 0.5));
    color = vec4(mix(vec3(1, 0.97, 0.9), seen * 0.8, ink), 1);
}
