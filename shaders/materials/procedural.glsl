#pragma once
// Procedural textures. `width` is the size of the area to average, along u and v.

// Edges stay sharp while a feature spans several samples; smaller features are averaged, so they do not shimmer.
vec2 smoothing_width(vec2 width) { return max(width * smoothstep(0.15, 0.45, width), 1e-3); }

// A square wave that is 1 on even cells and -1 on odd ones, averaged through its integral, a triangle wave.
vec2 square_wave(vec2 x, vec2 width) {
    vec2 w = smoothing_width(width);
    vec2 averaged = 2.0 * (abs(fract(0.5 * (x - 0.5 * w)) - 0.5) - abs(fract(0.5 * (x + 0.5 * w)) - 0.5)) / w;
    return mix(averaged, 1.0 - 2.0 * mod(floor(x), 2.0), lessThan(w, vec2(2e-3)));
}

// 0 for the first colour and 1 for the second, like the others here.
float checker_pattern(vec2 uv, vec2 width, vec4 settings) {
    vec2 wave = square_wave(uv * settings.x, width * settings.x);
    return 0.5 - 0.5 * wave.x * wave.y;
}
