#version 330
in vec2 uv;
uniform sampler2D image, bloom;
out vec4 color;

void main() {
    vec3 radiance = texture(image, uv).rgb + 0.5 * texture(bloom, uv).rgb;
    color = vec4(pow(1.0 - exp(-radiance), vec3(1.0 / 2.2)), 1);
}
