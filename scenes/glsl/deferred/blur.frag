#version 330
// A binomial filter, along x on even repeats and along y on odd ones.
in vec2 uv;
uniform sampler2D image;
uniform int u_repeat;
out vec3 blurred;

const float weights[5] = float[](70.0, 56.0, 28.0, 8.0, 1.0);

void main() {
    vec2 texel = (u_repeat % 2 == 0 ? vec2(1, 0) : vec2(0, 1)) / vec2(textureSize(image, 0));
    blurred = vec3(0);
    for (int i = -4; i <= 4; ++i) blurred += weights[abs(i)] / 256.0 * texture(image, uv + i * texel).rgb;
}
