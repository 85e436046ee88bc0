#include "tintype/noise.glsl"

void surface(inout Surface s) {
    float rust = smoothstep(-0.05, 0.15, fractal_noise(s.position * 3.0, 4));
    s.color = mix(vec3(0.1, 0.35, 0.4), vec3(0.4, 0.12, 0.03), rust);
    s.roughness = mix(0.25, 0.9, rust);
}
