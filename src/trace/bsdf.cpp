#include "trace/bsdf.hpp"

namespace tintype::trace {
namespace {

constexpr float least_alpha = 2e-3F;  // A narrower lobe is a perfect mirror. See widen_for_light_size() in pbr.glsl.
constexpr float least_cosine = 1e-3F;

// An interpolated or mapped normal can face away from the eye.
glm::vec3 facing(glm::vec3 normal, glm::vec3 to_eye) {
    const float lack = least_cosine - glm::dot(normal, to_eye);
    return lack > 0 ? glm::normalize(normal + to_eye * lack) : normal;
}

}  // namespace

Bsdf::Reflection::Reflection(const glm::mat3& axes, glm::vec3 to_eye, glm::vec2 alpha)
    : frame(axes), view(to_eye * axes), ggx{alpha} {
    view.z = std::clamp(view.z, least_cosine, 1.0F);
}

bool Bsdf::Reflection::is_mirror() const {
    return ggx.alpha.x < least_alpha;
}

BsdfValue Bsdf::Reflection::evaluate(glm::vec3 to_light, Source source) const {
    const glm::vec3 light = to_light * frame;
    if (light.z <= 0 || (is_mirror() && source != Source::point_light)) return {};
    const Ggx widened{glm::max(ggx.alpha, least_alpha)};
    const glm::vec3 halfway = safe_normalize(light + view);
    const float pdf = widened.reflection_pdf(view, halfway);
    const float gain = source == Source::indirect ? indirect_gain : 1;
    return {glm::mix(f0, f90, schlick_weight(glm::dot(halfway, light))) *
                (gain * pdf * widened.unshadowed(view, light)),
            pdf};
}

Bsdf::Bsdf(const Material& material, const Surface& surface, glm::vec3 eye, const Settings& settings)
    : normal(facing(surface.normal, eye)), to_eye(eye), n_dot_v_(std::clamp(glm::dot(normal, eye), least_cosine, 1.0F)),
      transmission_alpha_(square(saturate(surface.roughness))), eta_(material.ior), is_thin_(!material.is_solid),
      is_inside_(settings.is_back && material.is_solid && surface.transmission * (1 - surface.metallic) > 0) {
    if (is_inside_) {
        transmittance_ = glm::vec3(1);
        eta_ = 1 / eta_;
    } else if (material.model == Model::pbr) {
        make_pbr(material, surface, settings.least_roughness);
    } else if (material.model == Model::phong) {
        make_phong(material, surface, settings.least_roughness);
    } else if (material.model == Model::mirror) {
        make_mirror(surface.color, surface.color, settings.least_roughness);
        base_shows_lights_ = false;
    } else if (material.model == Model::water) {
        constexpr float water_f0 = 0.02F;
        make_mirror(glm::vec3(water_f0), glm::vec3(1), std::max(surface.roughness, settings.least_roughness));
        const glm::vec3 entering = surface.color * (1.0F - base_.albedo);
        transmittance_ = entering * settings.water_transmittance;
        ambient = lambert_ = (entering - transmittance_) * material.deep_color;
        transmission_alpha_ = 0;
        is_thin_ = false;
    } else {
        ambient = lambert_ = material.model == Model::unlit ? glm::min(surface.color, 1.0F) : surface.color;
    }
    if (material.model == Model::toon) {
        highlight_ = surface.specular;
        shininess_ = surface.shininess;
        bands_ = material.bands;
        rim_ = n_dot_v_ <= 0.3F ? material.rim : 0;
        lambert_gain_ = surface.indirect_gain;
    }
    weigh_lobes();
}

// As make_bsdf() in pbr.glsl.
void Bsdf::make_pbr(const Material& material, const Surface& s, float least_roughness) {
    float layer_transmittance = 1;
    if (s.clearcoat.x > 0) {
        const float roughness = saturate(std::max(s.clearcoat.y, least_roughness));
        coat_ = {basis_around(facing(s.clearcoat_normal, to_eye)), to_eye, glm::vec2(square(roughness))};
        const glm::vec3 weights = albedo_weights(coat_.view.z, roughness);
        coat_.f0 = glm::vec3(0.04F * s.clearcoat.x);
        coat_.f90 = glm::vec3(s.clearcoat.x);
        coat_.albedo = coat_.f0 * weights.x + coat_.f90 * weights.y;
        layer_transmittance -= coat_.albedo.x;
    }
    if (max_component(s.sheen) > 0) {
        sheen_ = layer_transmittance * glm::vec3(s.sheen);
        sheen_alpha_ = std::max(square(s.sheen.a), 0.005F);
        sheen_albedo_ = sheen_ * albedo_weights(n_dot_v_, saturate(s.sheen.a)).z;
        layer_transmittance -= max_component(sheen_albedo_);
    }

    float dielectric_albedo = 0;
    if (s.metallic > 0 || s.dielectric.a > 0 || s.iridescence.x > 0) {
        const float roughness = saturate(std::max(s.roughness, least_roughness)), alpha = square(roughness);
        const glm::vec2 weights = albedo_weights(n_dot_v_, roughness);
        glm::vec3 metal_f0 = glm::min(s.color, 1.0F), metal_f90(1), f0(s.dielectric), f90(s.dielectric.a);
        const glm::vec3 metal = s.metallic * multiple_scattering_gain(metal_f0, 1, weights.x + weights.y);
        const glm::vec3 gain = multiple_scattering_gain(f0, s.dielectric.a, weights.x + weights.y);
        if (s.iridescence.x > 0) {
            const glm::vec3 on_metal = thin_film_fresnel(n_dot_v_, material.iridescence_ior, s.iridescence.y, metal_f0);
            const glm::vec3 on_dielectric = thin_film_fresnel(n_dot_v_, material.iridescence_ior, s.iridescence.y, f0);
            metal_f0 = glm::mix(metal_f0, on_metal, s.iridescence.x);
            metal_f90 = glm::mix(metal_f90, on_metal, s.iridescence.x);
            f0 = glm::mix(f0, on_dielectric, s.iridescence.x);
            f90 = glm::mix(f90, on_dielectric, s.iridescence.x);
        }
        const glm::vec3 across = s.anisotropy.w > 0 ? glm::cross(normal, glm::vec3(s.anisotropy)) : glm::vec3(0);
        if (glm::dot(across, across) > 1e-6F) {
            const glm::vec3 y = glm::normalize(across);
            const float narrow = std::max(alpha, least_alpha);
            base_ = {
                {glm::cross(y, normal), y, normal}, to_eye, {glm::mix(narrow, 1.0F, square(s.anisotropy.w)), narrow}};
            // The table knows round lobes only, and a stretched one loses more to masking.
            base_.indirect_gain = (weights.x + weights.y) / base_.ggx.white_albedo(base_.view);
        } else {
            base_ = {basis_around(normal), to_eye, glm::vec2(alpha)};
        }
        const glm::vec3 dielectric = (1 - s.metallic) * gain;
        base_.f0 = layer_transmittance * (metal * metal_f0 + dielectric * f0);
        base_.f90 = layer_transmittance * (metal * metal_f90 + dielectric * f90);
        base_.albedo = base_.f0 * weights.x + base_.f90 * weights.y;
        dielectric_albedo = max_component(gain * (f0 * weights.x + f90 * weights.y));
    }
    lambert_ = s.color * (layer_transmittance * (1 - s.metallic) * saturate(1 - dielectric_albedo));
    transmittance_ = lambert_ * s.transmission;
    lambert_ -= transmittance_;
    ambient = s.color * (1 - s.transmission * (1 - s.metallic)) + sheen_albedo_;
    if (s.diffuse_transmission.a == 0) return;
    const float scattered = s.diffuse_transmission.a * (1 - s.metallic) * (1 - s.transmission);
    back_lambert_ =
        glm::vec3(s.diffuse_transmission) * (layer_transmittance * scattered * saturate(1 - dielectric_albedo));
    lambert_ *= 1 - s.diffuse_transmission.a;
    ambient += (glm::vec3(s.diffuse_transmission) - s.color) * scattered;
}

void Bsdf::make_phong(const Material& material, const Surface& s, float least_roughness) {
    const float entering = 1 - material.reflectivity, matte_share = entering * (1 - material.factors.transmission);
    lambert_ = s.color * matte_share;
    ambient = s.ambient * matte_share;
    transmittance_ = s.color * (entering - matte_share);
    transmission_alpha_ = 0;
    highlight_ = s.specular;
    shininess_ = s.shininess;
    if (material.reflectivity == 0) return;
    const glm::vec3 reflectance = material.reflectivity * (material.is_metal ? s.color : glm::vec3(1));
    make_mirror(reflectance, reflectance, least_roughness);
    base_shows_lights_ = false;
}

void Bsdf::make_mirror(glm::vec3 f0, glm::vec3 f90, float roughness) {
    base_ = {basis_around(normal), to_eye, glm::vec2(square(roughness))};
    const glm::vec2 weights = albedo_weights(n_dot_v_, roughness);
    base_.f0 = f0 / (weights.x + weights.y);
    base_.f90 = f90 / (weights.x + weights.y);
    base_.albedo = base_.f0 * weights.x + base_.f90 * weights.y;
}

void Bsdf::weigh_lobes() {
    chances_ = {mean_component(lambert_ + sheen_albedo_),
                mean_component(base_.albedo),
                mean_component(coat_.albedo),
                is_toon() ? 0 : mean_component(highlight_) * 2 / (shininess_ + 1),
                mean_component(transmittance_),
                mean_component(back_lambert_)};
    const float total = chances_[matte] + chances_[base] + chances_[coat] + chances_[highlight] +
                        chances_[transmission] + chances_[back];
    for (float& chance : chances_) chance *= total > 1e-30F ? 1 / total : 0;
}

Bsdf Bsdf::diffuse_part() const {
    Bsdf part = *this;
    part.base_.albedo = part.coat_.albedo = part.highlight_ = part.transmittance_ = glm::vec3(0);
    part.rim_ = 0;
    part.weigh_lobes();
    return part;
}

Bsdf Bsdf::specular_part() const {
    Bsdf part = *this;
    part.lambert_ = part.back_lambert_ = part.sheen_albedo_ = part.ambient = glm::vec3(0);
    part.weigh_lobes();
    return part;
}

Bsdf Bsdf::transmission_part() const {
    Bsdf part = specular_part();
    part.base_.albedo = part.coat_.albedo = part.highlight_ = glm::vec3(0);
    part.weigh_lobes();
    return part;
}

glm::vec3 Bsdf::specular_albedo() const {
    return base_.albedo + coat_.albedo + highlight_ * (2 / (shininess_ + 1)) + rim_ + transmittance_;
}

bool Bsdf::responds_to(Source source) const {
    const auto reflects = [&](Lobe lobe, const Reflection& reflection) {
        return chances_[lobe] > 0 && (source == Source::point_light || !reflection.is_mirror());
    };
    return chances_[matte] + chances_[highlight] + chances_[back] > 0 || reflects(base, base_) ||
           reflects(coat, coat_) || (is_toon() && source != Source::indirect);
}

// Lambert's lobe with the highlight of phong.glsl or toon.glsl.
BsdfValue Bsdf::evaluate_classic(glm::vec3 to_light, Source source) const {
    const float n_dot_l = glm::dot(normal, to_light);
    const float lobe =
        std::pow(std::clamp(glm::dot(glm::reflect(-to_eye, normal), to_light), 1e-30F, 1.0F), shininess_);
    const float pdf = (chances_[matte] * n_dot_l + chances_[highlight] * lobe * (shininess_ + 1) / 2) / pi;
    if (!is_toon()) return {(lambert_ * n_dot_l + highlight_ * lobe) / pi, pdf};
    if (source == Source::indirect) return {lambert_ * (lambert_gain_ * n_dot_l / pi), pdf};
    const float banded = std::ceil(n_dot_l * bands_ - 1e-4F) / bands_;
    return {(lambert_ * banded + highlight_ * float(lobe >= 0.5F) + rim_) / pi, pdf};
}

BsdfValue Bsdf::evaluate(glm::vec3 to_light, Source source) const {
    BsdfValue sum;
    const auto add = [&](Lobe lobe, const Reflection& reflection) {
        const BsdfValue part = reflection.evaluate(to_light, source);
        sum = {sum.value + part.value, sum.pdf + chances_[lobe] * part.pdf};
    };
    if (const float n_dot_l = glm::dot(normal, to_light); n_dot_l > 0) {
        sum = chances_[highlight] > 0 || is_toon()
                  ? evaluate_classic(to_light, source)
                  : BsdfValue{lambert_ * (n_dot_l / pi), chances_[matte] * n_dot_l / pi};
        if (max_component(sheen_albedo_) > 0)
            sum.value +=
                sheen_ * n_dot_l *
                sheen_lobe(glm::dot(normal, safe_normalize(to_light + to_eye)), n_dot_l, n_dot_v_, sheen_alpha_);
        if (chances_[base] > 0 && (base_shows_lights_ || source != Source::point_light)) add(base, base_);
    } else if (chances_[back] > 0) {
        sum = {back_lambert_ * (-n_dot_l / pi), chances_[back] * -n_dot_l / pi};
    }
    if (chances_[coat] > 0) add(coat, coat_);
    return sum;
}

// No light is lost to masking, so that rough glass passes the furnace test.
BsdfSample Bsdf::sample_transmission(glm::vec2 u, float choice) const {
    // A sheet bends light back as it leaves, so the blur is all that remains. pbr.glsl scales it in the same way.
    const float alpha = transmission_alpha_ * (is_thin_ ? saturate(3 - 3 / eta_) : 1);
    BsdfSample sample{BsdfSample::Kind::transmission, -to_eye, transmittance_ / chances_[transmission], 0, alpha};
    glm::vec3 facet = normal;
    if (alpha >= least_alpha) {
        const glm::mat3 frame = basis_around(normal);
        facet = frame * Ggx{glm::vec2(alpha)}.sample_visible_normal(to_eye * frame, u);
    }
    const glm::vec3 reflected = glm::reflect(-to_eye, facet);
    if (is_thin_) {
        if (alpha >= least_alpha) sample.direction = glm::reflect(reflected, normal);
        return sample;
    }
    // From outside, the reflection has a lobe of its own.
    sample.direction = glm::refract(-to_eye, facet, 1 / eta_);
    if (sample.direction == glm::vec3(0) ||
        (is_inside_ && choice < fresnel_reflectance(saturate(glm::dot(to_eye, facet)), eta_))) {
        sample.kind = BsdfSample::Kind::reflection;
        sample.direction = reflected;
    }
    return sample;
}

BsdfSample Bsdf::sample(glm::vec2 u, float choice) const {
    int lobe = matte;
    for (; lobe < lobe_count && u.x >= chances_[lobe]; ++lobe) u.x -= chances_[lobe];
    if (lobe == lobe_count) return {};
    u.x = std::min(u.x / chances_[lobe], below_one);
    if (lobe == transmission) return sample_transmission(u, choice);

    BsdfSample sample{lobe == matte || lobe == back ? BsdfSample::Kind::diffuse : BsdfSample::Kind::reflection};
    if (sample.kind == BsdfSample::Kind::diffuse) {
        sample.direction = cosine_direction(lobe == matte ? normal : -normal, u);
    } else if (lobe == highlight) {
        const float cosine = std::pow(1 - u.x, 1 / (shininess_ + 1));
        sample.direction =
            basis_around(glm::reflect(-to_eye, normal)) * around_z(safe_sqrt(1 - cosine * cosine), cosine, u.y);
        sample.alpha = 1 / std::sqrt(2 * shininess_ + 1);
    } else {
        const Reflection& reflection = lobe == base ? base_ : coat_;
        if (reflection.is_mirror())
            return {sample.kind, glm::reflect(-to_eye, reflection.frame[2]), reflection.albedo / chances_[lobe], 0, 0};
        sample.direction =
            reflection.frame * glm::reflect(-reflection.view, reflection.ggx.sample_visible_normal(reflection.view, u));
        sample.alpha = reflection.ggx.alpha.x;
        if (glm::dot(sample.direction, reflection.frame[2]) <= 0) return {};
    }
    const auto [value, pdf] = evaluate(sample.direction, Source::indirect);
    if (!(pdf > 1e-20F)) return {};
    sample.weight = value / pdf;
    sample.pdf = pdf;
    return sample;
}

}  // namespace tintype::trace
