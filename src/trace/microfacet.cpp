#include "trace/microfacet.hpp"

#include "world/environment/brdf_table.hpp"

namespace tintype::trace {
namespace {

glm::vec3 fringe_color(float nanometres, glm::vec3 shift) {
    const float phase = 2 * pi * nanometres * 1e-3F;
    const glm::vec3 variance(4.3278e-3F, 9.3046e-3F, 6.6121e-3F);
    glm::vec3 xyz = glm::vec3(5.4856F, 4.4201F, 5.2481F) * glm::sqrt(2 * pi * variance) *
                    glm::cos(glm::vec3(1.6810F, 1.7953F, 2.2084F) * phase + shift) *
                    glm::exp(-phase * phase * variance);
    xyz.x += 0.9747F * std::sqrt(2 * pi * 4.5282e-3F) * std::cos(2.2399F * phase + shift.x) *
             std::exp(-4.5282e-3F * phase * phase);
    return xyz / 1.0685F *
           glm::mat3(3.2405F, -1.5371F, -0.4985F, -0.9693F, 1.8760F, 0.0416F, 0.0556F, -0.2040F, 1.0572F);
}

}  // namespace

float Ggx::white_albedo(glm::vec3 view) const {
    constexpr int points = 55, step = 34;  // A Fibonacci lattice.
    float sum = 0;
    for (int i = 0; i < points; ++i) {
        const glm::vec2 u = (glm::vec2(i, i * step % points) + 0.5F) / float(points);
        const glm::vec3 light = glm::reflect(-view, sample_visible_normal(view, u));
        if (light.z > 0) sum += unshadowed(view, light);
    }
    return sum / points;
}

glm::vec3 albedo_weights(float n_dot_v, float roughness) {
    static const ImageF table = brdf_table();
    const glm::vec2 position = glm::vec2(std::sqrt(n_dot_v), roughness) * float(brdf_table_size - 1);
    const glm::ivec2 low = glm::min(glm::ivec2(position), brdf_table_size - 2);
    const glm::vec2 blend = position - glm::vec2(low);
    return glm::mix(glm::mix(table.at(low.x, low.y), table.at(low.x + 1, low.y), blend.x),
                    glm::mix(table.at(low.x, low.y + 1), table.at(low.x + 1, low.y + 1), blend.x), blend.y);
}

glm::vec3 thin_film_fresnel(float cosine, float film_ior, float nanometres, glm::vec3 base_f0) {
    film_ior = glm::mix(1.0F, film_ior, glm::smoothstep(0.0F, 0.03F, nanometres));
    const float inner_cosine = safe_sqrt(1 - (1 - cosine * cosine) / square(film_ior));
    const glm::vec3 root = glm::sqrt(glm::clamp(base_f0, 0.0F, 0.9999F));
    const glm::vec3 base_ior = (1.0F + root) / (1.0F - root), inner_f0 = (base_ior - film_ior) / (base_ior + film_ior);
    const float top = glm::mix(square((film_ior - 1) / (film_ior + 1)), 1.0F, schlick_weight(cosine));
    const glm::vec3 bottom = glm::mix(inner_f0 * inner_f0, glm::vec3(1), schlick_weight(inner_cosine));
    const glm::vec3 shift = pi + pi * glm::step(base_ior, glm::vec3(film_ior));
    const glm::vec3 round_trip = glm::clamp(top * bottom, 1e-5F, 0.9999F);
    const glm::vec3 through = square(1 - top) * bottom / (1.0F - round_trip);
    glm::vec3 sum = top + through, weight = through - (1 - top);
    for (const float order : {1.0F, 2.0F}) {
        weight *= glm::sqrt(round_trip);
        sum += 2.0F * weight * fringe_color(order * 2 * film_ior * nanometres * inner_cosine, order * shift);
    }
    return glm::clamp(sum, 0.0F, 1.0F);
}

}  // namespace tintype::trace
