#pragma once
// The lobes that glTF's material extensions add. Like the GGX lobe, they are multiplied by pi.
#include "lib/brdf.glsl"

// Estevez and Kulla's "Charlie" distribution (2017) with Ashikhmin and Premoze's visibility (2007).
float sheen_lobe(float n_dot_h, float n_dot_l, float n_dot_v, float alpha) {
    float distribution = (1.0 + 0.5 / alpha) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-8), 0.5 / alpha);
    return distribution / (4.0 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v));
}

// GGX with `alpha` along the x and y axes of `frame`: Burley 2012, with Heitz's visibility.
float anisotropic_lobe(mat3 frame, vec3 to_light, vec3 to_eye, vec2 alpha) {
    vec3 l = to_light * frame, v = to_eye * frame, h = safe_normalize(l + v) / vec3(alpha, 1.0);
    float shadowing = max(l.z, 0.0) * length(v * vec3(alpha, 1.0)) + max(v.z, 1e-3) * length(l * vec3(alpha, 1.0));
    return 0.5 / (alpha.x * alpha.y * square(dot(h, h)) * shadowing);
}

// The eye's response to light that interferes over a path difference of `nanometres`, in linear sRGB.
vec3 fringe_color(float nanometres, vec3 shift) {
    float phase = 2.0 * PI * nanometres * 1e-3;  // Wave numbers are per micrometre here.
    vec3 variance = vec3(4.3278e-3, 9.3046e-3, 6.6121e-3);
    vec3 xyz = vec3(5.4856, 4.4201, 5.2481) * sqrt(2.0 * PI * variance) * cos(vec3(1.6810, 1.7953, 2.2084) * phase + shift) * exp(-phase * phase * variance);
    xyz.x += 0.9747 * sqrt(2.0 * PI * 4.5282e-3) * cos(2.2399 * phase + shift.x) * exp(-4.5282e-3 * phase * phase);
    return xyz / 1.0685 * mat3(3.2405, -1.5371, -0.4985, -0.9693, 1.8760, 0.0416, 0.0556, -0.2040, 1.0572);
}

// Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence", 2017.
vec3 thin_film_fresnel(float cosine, float film_ior, float nanometres, vec3 base_f0) {
    film_ior = mix(1.0, film_ior, smoothstep(0.0, 0.03, nanometres));
    float inner_cosine = sqrt(max(1.0 - (1.0 - cosine * cosine) / square(film_ior), 0.0));
    vec3 root = sqrt(clamp(base_f0, 0.0, 0.9999));
    vec3 base_ior = (1.0 + root) / (1.0 - root);
    vec3 inner_f0 = (base_ior - film_ior) / (base_ior + film_ior);
    float top = mix(square((film_ior - 1.0) / (film_ior + 1.0)), 1.0, schlick_weight(cosine));
    vec3 bottom = mix(inner_f0 * inner_f0, vec3(1.0), schlick_weight(inner_cosine));
    vec3 shift = PI + PI * step(base_ior, vec3(film_ior));
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 through = square(1.0 - top) * bottom / (1.0 - round_trip);
    vec3 sum = top + through, weight = through - (1.0 - top);
    for (int order = 1; order <= 2; ++order) {
        weight *= sqrt(round_trip);
        sum += 2.0 * weight * fringe_color(order * 2.0 * film_ior * nanometres * inner_cosine, order * shift);
    }
    return clamp(sum, 0.0, 1.0);
}
