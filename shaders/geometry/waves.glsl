#pragma once
#ifdef WAVES
// Gerstner waves: Finch, "Effective Water Simulation from Physical Models", GPU Gems, 2004.

uniform vec4 u_waves[WAVES];  // The wave vector along X and Z, the amplitude, and the phase at render space's origin.

// Waves that are too short to show at `detail` metres are left out.
vec3 wave_offset(vec3 position, float detail, out vec3 normal) {
    vec3 offset = vec3(0.0);
    normal = vec3(0.0, 1.0, 0.0);
    for (int i = 0; i < WAVES; ++i) {
        vec4 wave = u_waves[i];
        float number = length(wave.xy);
        float amplitude = wave.z * (1.0 - smoothstep(0.7, 2.5, number * detail));
        float phase = dot(wave.xy, position.xz) + wave.w;
        float sway = min(amplitude, 0.8 / (WAVES * number));  // Crests sharpen, but never loop.
        offset += vec3(wave.xy * (sway / number * cos(phase)), amplitude * sin(phase)).xzy;
        normal -= vec3(wave.xy * (amplitude * cos(phase)), sway * number * sin(phase)).xzy;
    }
    return offset;
}
#endif
