#pragma once

#include "trace/material.hpp"
#include "trace/microfacet.hpp"

#include <array>

namespace tintype::trace {

// Some materials answer the scene's lights and the light from surfaces or the environment differently.
enum class Source {
    indirect,
    sized_light,  // Paths can hit it.
    point_light,  // They cannot, so a perfect mirror is widened a little to show it.
};

struct BsdfValue {
    glm::vec3 value{0};  // The BSDF times n.l.
    float pdf = 0;       // Of sample(), per steradian.
};

struct BsdfSample {
    enum class Kind { diffuse, reflection, transmission };

    Kind kind = Kind::diffuse;
    glm::vec3 direction{0};
    glm::vec3 weight{0};  // The BSDF times n.l, over the density. It is 0 if the path ends.
    float pdf = 0;        // 0 if evaluate() leaves this direction out, as it does for mirrors and refraction.
    float alpha = 1;      // The width of its lobe.
};

// How one point scatters light toward the eye: the CPU's counterpart of the Bsdf of each file in shaders/materials.
class Bsdf {
public:
    struct Settings {
        bool is_back = false;
        float least_roughness = 0;         // Of reflections.
        glm::vec3 water_transmittance{1};  // From the surface to what lies beneath.
    };

    Bsdf(const Material& material, const Surface& surface, glm::vec3 to_eye, const Settings& settings);

    // The two sum to the whole. Diffuse light is smooth across a surface, and specular light is not.
    Bsdf diffuse_part() const;
    Bsdf specular_part() const;
    Bsdf transmission_part() const;  // Of the specular one.
    glm::vec3 diffuse_albedo() const { return glm::max(lambert_ + back_lambert_ + sheen_albedo_, ambient); }
    glm::vec3 specular_albedo() const;

    glm::vec3 lambert() const { return lambert_; }
    glm::vec3 lit_side() const { return chances_[back] > 0 ? glm::vec3(0) : normal; }  // 0 for both.
    void set_ior(float ior) { eta_ = is_inside_ ? 1 / ior : ior; }
    bool is_toon() const { return bands_ > 0; }
    bool responds_to(Source source) const;

    BsdfValue evaluate(glm::vec3 to_light, Source source) const;
    BsdfSample sample(glm::vec2 u, float choice) const;  // `choice` decides between reflection and refraction.

    glm::vec3 normal;
    glm::vec3 to_eye;
    glm::vec3 ambient{0};  // What multiplies the ambient lights.

private:
    struct Reflection {
        glm::mat3 frame{1};
        glm::vec3 view{0};  // In that frame.
        Ggx ggx{};
        glm::vec3 f0{0}, f90{0}, albedo{0};
        float indirect_gain = 1;

        Reflection() = default;
        Reflection(const glm::mat3& axes, glm::vec3 to_eye, glm::vec2 alpha);
        bool is_mirror() const;
        BsdfValue evaluate(glm::vec3 to_light, Source source) const;
    };

    enum Lobe { matte, base, coat, highlight, transmission, back, lobe_count };

    void make_pbr(const Material& material, const Surface& s, float least_roughness);
    void make_phong(const Material& material, const Surface& s, float least_roughness);
    void make_mirror(glm::vec3 f0, glm::vec3 f90, float roughness);
    void weigh_lobes();
    BsdfValue evaluate_classic(glm::vec3 to_light, Source source) const;
    BsdfSample sample_transmission(glm::vec2 u, float choice) const;

    float n_dot_v_;
    glm::vec3 lambert_{0}, back_lambert_{0};
    glm::vec3 sheen_{0}, sheen_albedo_{0};
    float sheen_alpha_ = 1;
    Reflection base_, coat_;
    bool base_shows_lights_ = true;

    glm::vec3 highlight_{0};
    float shininess_ = 1;
    float bands_ = 0;
    float rim_ = 0;
    float lambert_gain_ = 1;

    glm::vec3 transmittance_{0};
    float transmission_alpha_ = 0;
    float eta_ = 1;  // The far side's index of refraction over the near side's.
    bool is_thin_ = false;
    bool is_inside_ = false;

    std::array<float, lobe_count> chances_{};
};

}  // namespace tintype::trace
