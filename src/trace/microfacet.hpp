#pragma once

#include "trace/math.hpp"

// The CPU's copy of shaders/lib/brdf.glsl and shaders/materials/layers.glsl, which name the papers. A test compares the
// two. Directions are in the surface's frame, with the normal along +Z.
namespace tintype::trace {

inline float schlick_weight(float cosine) {
    const float x = saturate(1 - cosine);
    return square(square(x)) * x;
}

// The share of unpolarised light that a smooth interface reflects. `eta` is the far side's index over the near side's.
inline float fresnel_reflectance(float cosine, float eta) {
    const float far_cosine = safe_sqrt(1 - (1 - cosine * cosine) / (eta * eta));
    if (far_cosine == 0) return 1;
    return (square((cosine - eta * far_cosine) / (cosine + eta * far_cosine)) +
            square((eta * cosine - far_cosine) / (eta * cosine + far_cosine))) /
           2;
}

// The anisotropic GGX distribution, with height-correlated Smith masking.
struct Ggx {
    glm::vec2 alpha;

    float density(glm::vec3 halfway) const {
        const glm::vec3 stretched = halfway / glm::vec3(alpha, 1);
        return 1 / (pi * alpha.x * alpha.y * square(glm::dot(stretched, stretched)));
    }

    // (2 Λ + 1) cos, which stays finite at the horizon.
    float masking(glm::vec3 direction) const { return glm::length(direction * glm::vec3(alpha, 1)); }

    // The share of the microfacets that `view` sees which `light` sees too.
    float unshadowed(glm::vec3 view, glm::vec3 light) const {
        const float view_masking = masking(view);
        return light.z * (view_masking + view.z) / (light.z * view_masking + view.z * masking(light));
    }

    // Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023.
    glm::vec3 sample_visible_normal(glm::vec3 view, glm::vec2 u) const {
        const glm::vec3 stretch(alpha, 1), stretched = glm::normalize(view * stretch);
        const float z = (1 - u.x) * (1 + stretched.z) - stretched.z;
        return safe_normalize((around_z(safe_sqrt(1 - z * z), z, u.y) + stretched) * stretch);
    }

    // The density of `view` reflected about such a normal.
    float reflection_pdf(glm::vec3 view, glm::vec3 halfway) const {
        return density(halfway) / (2 * (masking(view) + view.z));
    }

    // The single-scattering albedo of a perfect reflector, by quadrature.
    float white_albedo(glm::vec3 view) const;
};

// The table of world/environment/brdf_table.hpp: the weights of F0 and F90 in GGX's albedo, and sheen's albedo.
glm::vec3 albedo_weights(float n_dot_v, float roughness);

inline glm::vec3 multiple_scattering_gain(glm::vec3 f0, float f90, float white_albedo) {
    return 1.0F / (1.0F - (1 - white_albedo) * glm::mix(f0, glm::vec3(f90), 1.0F / 21));
}

inline float sheen_lobe(float n_dot_h, float n_dot_l, float n_dot_v, float alpha) {
    const float distribution = (1 + 0.5F / alpha) * std::pow(std::max(1 - n_dot_h * n_dot_h, 1e-8F), 0.5F / alpha);
    return distribution / (4 * pi * (n_dot_l + n_dot_v - n_dot_l * n_dot_v));
}

glm::vec3 thin_film_fresnel(float cosine, float film_ior, float nanometres, glm::vec3 base_f0);

}  // namespace tintype::trace
