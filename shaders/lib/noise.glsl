#pragma once
// Noise from whole-number hashes, which is the same on every driver; sin() hashes are not.

// Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
uvec3 pcg3d(uvec3 v) {
    v = v * 1664525u + 1013904223u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    v ^= v >> 16u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    return v;
}

// Three numbers from 0 up to 1.
vec3 random3(ivec3 cell) { return vec3(pcg3d(uvec3(cell)) >> 8u) / 16777216.0; }

// Perlin, "Improving Noise", 2002, from about -1 to 1. It repeats every `period` cells.
float tiling_noise(vec2 p, float period, int seed) {
    vec2 cell = floor(p), t = p - cell;
    vec4 ramps;
    for (int i = 0; i < 4; ++i) {
        vec2 corner = vec2(i & 1, i >> 1);
        ramps[i] = dot(random3(ivec3(mod(cell + corner + 0.5, period), seed)).xy * 2.0 - 1.0, t - corner);
    }
    t = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    return 1.6 * mix(mix(ramps.x, ramps.y, t.x), mix(ramps.z, ramps.w, t.x), t.y);
}

float gradient_noise(vec2 p) { return tiling_noise(p, 4096.0, 0); }

float gradient_noise(vec3 p) {
    vec3 cell = floor(p), t = p - cell;
    vec3 fade = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    float sum = 0.0;
    for (int i = 0; i < 8; ++i) {
        vec3 corner = vec3(i & 1, i >> 1 & 1, i >> 2);
        vec3 weight = mix(1.0 - fade, fade, corner);
        sum += weight.x * weight.y * weight.z * dot(random3(ivec3(cell + corner)) * 2.0 - 1.0, t - corner);
    }
    return 1.5 * sum;
}

// Layers of noise, each twice as fine and half as strong as the last.
float fractal_noise(vec3 p, int octaves) {
    float sum = 0.0;
    for (int i = 0; i < octaves; ++i) sum += gradient_noise(p * exp2(float(i))) * exp2(-1.0 - float(i));
    return sum;
}
