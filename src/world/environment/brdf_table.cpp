#include "world/environment/brdf_table.hpp"

#include "base/sampling.hpp"

#include <glm/glm.hpp>
#include <glm/gtc/constants.hpp>

namespace tintype {
namespace {

// Smith's Λ + 1/2.
float shadowing_term(float cosine, float alpha) {
    return 0.5F * std::sqrt(1 + alpha * alpha * (1 / (cosine * cosine) - 1));
}

// Samples visible normals, which needs few points: Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical
// Caps", 2023. Each point is (cos φ, sin φ, u).
glm::vec2 ggx_albedo(float n_dot_v, float alpha, const std::vector<glm::vec3>& points) {
    const glm::vec3 view(std::sqrt(1 - n_dot_v * n_dot_v), 0, n_dot_v);
    const glm::vec3 stretch(alpha, alpha, 1);
    const glm::vec3 stretched = glm::normalize(view * stretch);
    const float view_term = shadowing_term(n_dot_v, alpha);
    glm::vec2 sum(0);
    for (const glm::vec3& point : points) {
        const float z = (1 - point.z) * (1 + stretched.z) - stretched.z;
        const glm::vec3 half =
            glm::normalize((glm::vec3(glm::vec2(point) * std::sqrt(1 - z * z), z) + stretched) * stretch);
        const float v_dot_h = glm::dot(view, half);
        const float n_dot_l = 2 * v_dot_h * half.z - view.z;
        if (n_dot_l <= 0) continue;
        const float x = 1 - v_dot_h;
        const float fresnel = x * x * x * x * x;
        sum += glm::vec2(1 - fresnel, fresnel) * (view_term + 0.5F) / (view_term + shadowing_term(n_dot_l, alpha));
    }
    return sum / float(points.size());
}

// Half vectors that are distributed as D(h) (n.h) of sheen_lobe() in shaders/materials/layers.glsl.
std::vector<glm::vec3> sheen_half_vectors(float alpha, std::vector<glm::vec3> points) {
    for (glm::vec3& point : points) {
        const float sine = std::exp2(std::log2(point.z) * alpha / (2 * alpha + 1));
        point = {glm::vec2(point) * sine, std::sqrt(std::max(1 - sine * sine, 1e-8F))};
    }
    return points;
}

// That lobe's directional albedo.
float sheen_albedo(float n_dot_v, const std::vector<glm::vec3>& half_vectors) {
    const glm::vec3 view(std::sqrt(1 - n_dot_v * n_dot_v), 0, n_dot_v);
    float sum = 0;
    for (const glm::vec3& half : half_vectors) {
        const float v_dot_h = glm::dot(view, half);
        const float n_dot_l = 2 * v_dot_h * half.z - view.z;
        if (n_dot_l > 0) sum += n_dot_l * v_dot_h / half.z / (n_dot_l + n_dot_v - n_dot_l * n_dot_v);
    }
    return std::min(sum / float(half_vectors.size()), 1.0F);
}

}  // namespace

ImageF brdf_table() {
    constexpr int samples = 128;
    std::vector<glm::vec3> points;
    for (int i = 0; i < samples; ++i) {
        const glm::dvec2 point = hammersley(i, samples);
        const double angle = glm::pi<double>() * (point.y + 0.5 / samples);  // Half a turn: the lobe is symmetric.
        points.emplace_back(std::cos(angle), std::sin(angle), point.x);
    }
    ImageF table(brdf_table_size, brdf_table_size);
    const auto squared = [](int texel) {
        const float root = std::max(float(texel) / float(brdf_table_size - 1), 0.01F);
        return root * root;
    };
    for (int y = 0; y < table.height(); ++y) {
        const std::vector<glm::vec3> sheen = sheen_half_vectors(std::max(squared(y), 0.005F), points);
        for (int x = 0; x < table.width(); ++x)
            table.at(x, y) = {ggx_albedo(squared(x), squared(y), points), sheen_albedo(squared(x), sheen), 1};
    }
    return table;
}

}  // namespace tintype
