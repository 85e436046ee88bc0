#pragma once
#include "lib/math.glsl"

// GGX (Walter et al. 2007), times pi. `alpha` is roughness squared. The sine comes from a cross product, because
// 1 - cos^2 has no digits left within the highlight of a smooth surface. A normal or a halfway vector may be 0.
float ggx_distribution(vec3 normal, vec3 halfway, float alpha) {
    vec3 sine = cross(normal, halfway);
    return square(alpha / max(dot(sine, sine) + square(dot(normal, halfway) * alpha), 1e-12));
}

// Height-correlated Smith masking, divided by 4 (n.l) (n.v): Heitz, "Understanding the Masking-Shadowing Function", 2014.
float ggx_visibility(float n_dot_l, float n_dot_v, float alpha) {
    float a2 = alpha * alpha;
    return 0.5 / (n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, a2)) + n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, a2)));
}

// Schlick's Fresnel is mix(F0, F90, this).
float schlick_weight(float cosine) {
    float x = saturate(1.0 - cosine);
    return square(square(x)) * x;
}

// What multiplies single-bounce reflection to make up for the later bounces between microfacets, given the single-bounce
// albedo of a perfect mirror: Fdez-Aguera, "A Multiple-Scattering Microfacet Model for Real-Time IBL", 2019.
vec3 multiple_scattering_gain(vec3 f0, float f90, float white_albedo) {
    vec3 mean_fresnel = mix(f0, vec3(f90), 1.0 / 21.0);
    return 1.0 / (1.0 - (1.0 - white_albedo) * mean_fresnel);
}

// The middle of a rough lobe lies between the mirror direction and the normal: Lagarde and de Rousiers, "Moving
// Frostbite to Physically Based Rendering", 2014.
vec3 lobe_direction(vec3 normal, vec3 to_eye, float alpha) {
    float smoothness = 1.0 - alpha;
    return safe_normalize(mix(normal, reflect(-to_eye, normal), smoothness * (sqrt(smoothness) + alpha)));
}
