#pragma once
// Procedural textures. Each gives 0 for its first colour and 1 for its second. `width` is the size of the area to average,
// along u and v; `settings` are packed in render/textures/maps.cpp.
#include "lib/math.glsl"
#include "lib/noise.glsl"

// Edges stay sharp while a feature spans several samples; smaller features are averaged, so they do not shimmer.
vec2 smoothing_width(vec2 width, vec2 feature) { return width * smoothstep(0.15, 0.45, width / feature); }

// 1 for the first `duty` of each unit and 0 for the rest, averaged through its integral.
vec2 pulse_train(vec2 x, vec2 duty, vec2 width) {
    x = fract(x);
    vec2 low = x - 0.5 * width, high = x + 0.5 * width;
    vec2 area = (floor(high) - floor(low)) * duty + min(fract(high), duty) - min(fract(low), duty);
    return mix(area / max(width, 1e-3), 1.0 - step(duty, x), lessThan(width, vec2(1e-3)));
}

float checker_pattern(vec2 uv, vec2 width, vec4 settings) {
    vec2 wave = 2.0 * pulse_train(0.5 * uv * settings.x, vec2(0.5), 0.5 * smoothing_width(width * settings.x, vec2(1.0))) - 1.0;
    return 0.5 - 0.5 * wave.x * wave.y;
}

// The joints' sides slope a little, so that as heights they have normals.
float brick_pattern(vec2 uv, vec2 width, vec4 settings) {
    vec2 joint = clamp(settings.z / settings.xy, 1e-6, 1.0);
    vec2 position = uv / settings.xy;
    position.x += floor(position.y) * settings.w;
    width = max(smoothing_width(width / settings.xy, joint), 0.25 * joint);
    vec2 mortar = pulse_train(position + 0.5 * joint, joint, width);
    mortar.x = mix(mortar.x, joint.x, smoothstep(0.5, 1.5, width.y));  // Several rows, each shifted, are in the average.
    return 1.0 - (1.0 - mortar.x) * (1.0 - mortar.y);
}

// Fractal noise. Octaves that are too fine for `width` fade out.
float cloud_layers(vec2 uv, vec2 width, vec4 settings) {
    float sum = 0.0, cells = settings.x, strength = 0.55;
    for (int i = 0; i < int(settings.y); ++i, cells *= 2.0, strength *= 0.5)
        sum += strength * (1.0 - smoothstep(0.25, 0.6, cells * max(width.x, width.y))) * tiling_noise(uv * cells + 0.37, cells, int(settings.z) * 16 + i);
    return sum;
}

float noise_pattern(vec2 uv, vec2 width, vec4 settings) { return saturate(0.5 + 0.9 * cloud_layers(uv, width, settings)); }

// Perlin, "An Image Synthesizer", 1985.
float marble_pattern(vec2 uv, vec2 width, vec4 settings) {
    float stripe = abs(sin(PI * (settings.x * (uv.x + uv.y) + 3.0 * cloud_layers(uv, width, settings))));
    float blur = 6.0 * settings.x * max(width.x, width.y);
    const float MEAN = 0.86;
    return mix(1.0 - exp(-5.0 * sqrt(stripe * stripe + 0.1 * blur * blur)), MEAN, smoothstep(0.3, 1.5, blur));
}

// From the estimated distance to the set (Peitgen and Saupe, "The Science of Fractal Images", 1988): unlike a count of
// iterations, that is continuous, and can be widened to suit `width`.
float mandelbrot_pattern(vec2 uv, vec2 width, vec4 settings) {
    vec2 c = settings.xy + (uv - 0.5) * settings.z, z = vec2(0.0), slope = vec2(0.0);
    for (int i = 0; i < int(settings.w) && dot(z, z) < 1e4; ++i) {
        slope = clamp(2.0 * vec2(z.x * slope.x - z.y * slope.y, z.x * slope.y + z.y * slope.x) + vec2(1.0, 0.0), -1e18, 1e18);
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    }
    float gap = dot(z, z) < 1e4 ? 0.0 : 0.5 * length(z) * log(length(z)) / (length(slope) * settings.z);
    float blur = max(max(width.x, width.y), 1e-7);
    const float GLOW = 0.02;
    return smoothstep(0.0, blur, gap) * exp(-sqrt(gap / GLOW));
}
