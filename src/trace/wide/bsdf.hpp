#if defined(TINTYPE_WIDE_BSDF) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_BSDF
#undef TINTYPE_WIDE_BSDF
#else
#define TINTYPE_WIDE_BSDF
#endif

#include "trace/material.hpp"
#include "trace/wide/microfacet.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

using Surfaces = SurfaceOf<Float, Vec2, Vec3, Vec4>;

HWY_INLINE Mask is_model(Int traits, Model model) {
    return has(traits, trait_of(model));
}

constexpr float least_alpha = 2e-3F;  // A narrower lobe is a perfect mirror. See widen_for_light_size() in pbr.glsl.
constexpr float sharp_alpha = 0.02F;  // A narrower lobe shows an image, which must not be smoothed as light is.
constexpr float least_cosine = 1e-3F;

// What lies on the two sides of a surface that light can pass.
struct Interface {
    Float eta;      // The far side's index of refraction over the near side's.
    Mask is_solid;  // It bends light. Otherwise it is a thin sheet.
    Mask is_bare;   // It is seen from within a solid, so it has no layers, and Fresnel's equations decide alone.
    Mask tints;     // If it is bare.
};

struct BsdfValue {
    Vec3 value;  // The BSDF times n.l.
    Float pdf;   // Of sample(), per steradian.
};

struct BsdfSample {
    Vec3 direction;
    Vec3 weight;  // The BSDF times n.l, over the density. It is 0 if the path ends.
    Float pdf;    // 0 if evaluate() leaves this direction out, as it does for mirrors and refraction.
    Float alpha;  // The width of its lobe.
    Mask is_diffuse;
    Mask is_through;  // Refracted, or passed by a sheet.
};

// Some materials answer the scene's lights and the light from surfaces or the environment differently.
struct Source {
    bool is_light;
    Mask is_point;  // Paths cannot hit it, so a perfect mirror is widened a little to show it.
};

// A GGX lobe.
struct Reflection {
    Frame frame;
    Vec3 view;  // In that frame.
    Ggx ggx;
    Vec3 f0, f90, albedo;
    Float indirect_gain;

    HWY_INLINE void orient(const Frame& axes, Vec3 to_eye) {
        frame = axes;
        view = axes.to_local(to_eye);
        view.z = clamp(view.z, least_cosine, 1);
    }

    HWY_INLINE void set_fresnel(Vec3 at_0, Vec3 at_90, Vec2 weights) {
        f0 = at_0;
        f90 = at_90;
        albedo = f0 * weights.x + f90 * weights.y;
    }

    HWY_INLINE Mask is_mirror() const { return ggx.alpha_x < least_alpha; }

    void add_to(BsdfValue& sum, const Float& chance, const Vec3& to_light, const Source& source) const {
        const Vec3 light = frame.to_local(to_light);
        const Mask reflects = (chance > 0) & (light.z > 0) & (~is_mirror() | source.is_point);
        if (!any(reflects)) return;
        const Ggx widened{max(ggx.alpha_x, least_alpha), max(ggx.alpha_y, least_alpha)};
        const Vec3 halfway = normalize(light + view);
        const Float pdf = widened.reflection_pdf(view, halfway), gain = source.is_light ? 1 : indirect_gain;
        sum.value += only(reflects, mix(f0, f90, schlick_weight(dot(halfway, light))) *
                                        (gain * pdf * widened.unshadowed(view, light)));
        sum.pdf += only(reflects, chance * pdf);
    }
};

// How points scatter light toward the eye: the CPU's counterpart of the Bsdf of each file in shaders/materials.
class Bsdf {
public:
    struct Settings {
        Mask active;
        Int traits;
        Interface interface;
        Float least_roughness;     // Of reflections.
        Vec3 water_transmittance;  // From the surface to what lies beneath.
        bool has_ambient = false;  // Otherwise a metal has no diffuse part.
    };

    HWY_NOINLINE Bsdf(const Surfaces& s, const Vec3& eye, const Settings& settings)
        : normal(facing(s.normal, eye)), to_eye(eye), n_dot_v_(clamp(dot(normal, eye), least_cosine, 1)),
          interface_(settings.interface) {
        const Mask is_layered = settings.active & ~interface_.is_bare;
        const Mask is_pbr = is_layered & is_model(settings.traits, Model::pbr);
        base_.albedo = coat_.albedo = all3(0);
        base_.ggx = coat_.ggx = {1, 1};
        transmission_alpha_ = square(saturate(s.roughness));
        if (any(is_pbr)) make_pbr(s, is_pbr, settings);
        if (any(is_layered & ~is_pbr)) make_classic(s, is_layered & ~is_pbr, settings);
        if (const Mask is_bare = settings.active & interface_.is_bare; any(is_bare)) {
            transmittance_ = select(is_bare, select(interface_.tints, s.color, all3(1)), transmittance_);
            transmission_alpha_ = only(~(is_bare & equal(interface_.eta, 1)), transmission_alpha_);
        }
        if (!settings.has_ambient) ambient = all3(0);
        weigh_lobes();
    }

    // The diffuse and the specular part sum to the whole. Diffuse light is smooth across a surface.
    void keep_diffuse() {
        base_.albedo = coat_.albedo = highlight_ = transmittance_ = all3(0);
        rim_ = 0;
        weigh_lobes();
    }

    void keep_specular() {
        lambert_ = back_lambert_ = sheen_albedo_ = ambient = all3(0);
        weigh_lobes();
    }

    void keep_transmission(const Mask& mask) {
        for (Vec3* lobe :
             {&lambert_, &back_lambert_, &sheen_albedo_, &ambient, &base_.albedo, &coat_.albedo, &highlight_})
            *lobe = only(~mask, *lobe);
        is_toon_ &= ~mask;
        weigh_lobes();
    }

    Vec3 diffuse_albedo() const { return max(lambert_ + back_lambert_ + sheen_albedo_, ambient); }
    Vec3 specular_albedo() const { return base_.albedo + coat_.albedo + transmittance_ + highlight_albedo(); }

    // Of the lobes that are not sharp.
    Vec3 rough_albedo() const {
        return diffuse_albedo() + highlight_albedo() + only(base_.ggx.alpha_x >= sharp_alpha, base_.albedo) +
               only(coat_.ggx.alpha_x >= sharp_alpha, coat_.albedo) +
               only(transmission_alpha() >= sharp_alpha, transmittance_);
    }

    Vec3 lambert() const { return lambert_; }
    Vec3 lit_side() const { return only(~(chances_[back] > 0), normal); }  // 0 for both.
    Mask is_toon() const { return is_toon_; }

    Mask responds_to(const Source& source) const {
        const Mask by_base = (chances_[base] > 0) & select(source.is_point, ~hides_points_, ~base_.is_mirror());
        const Mask by_coat = (chances_[coat] > 0) & (source.is_point | ~coat_.is_mirror());
        return (chances_[matte] + chances_[back] + chances_[highlight] > 0) | by_base | by_coat |
               (is_toon_ & every_lane(source.is_light));
    }

    HWY_NOINLINE BsdfValue evaluate(const Vec3& to_light, const Source& source) const {
        const Float n_dot_l = dot(normal, to_light), cosine = abs(n_dot_l) * (1 / pi);
        const Mask is_front = n_dot_l > 0;
        BsdfValue sum{select(is_front, lambert_, back_lambert_) * cosine,
                      select(is_front, chances_[matte], chances_[back]) * cosine};
        if (const Mask is_classic = is_front & ((chances_[highlight] > 0) | is_toon_); any(is_classic))
            assign(sum, is_classic, evaluate_classic(to_light, source));
        if (const Mask has_sheen = is_front & is_positive(sheen_albedo_); any(has_sheen)) {
            const Float lobe = sheen_lobe(dot(normal, normalize(to_light + to_eye)), n_dot_l, n_dot_v_, sheen_alpha_);
            sum.value += only(has_sheen, sheen_ * (n_dot_l * lobe));
        }
        if (any(chances_[base] > 0))
            base_.add_to(sum, only(~(hides_points_ & source.is_point), chances_[base]), to_light, source);
        if (any(chances_[coat] > 0)) coat_.add_to(sum, chances_[coat], to_light, source);
        return sum;
    }

    // `choice` decides between the lobes, and is left uniform.
    HWY_NOINLINE BsdfSample sample(const Vec2& u, Float& choice) const {
        std::array<Mask, lobe_count> takes{};
        Float start = 0, chance = 0, below = 0;
        for (int lobe = 0; lobe < lobe_count; below += chances_[lobe++]) {
            const Mask is_reached = (choice >= below) & (chances_[lobe] > 0);
            for (int earlier = 0; earlier < lobe; ++earlier) takes[earlier] &= ~is_reached;
            takes[lobe] = is_reached;
            start = select(is_reached, below, start);
            chance = select(is_reached, chances_[lobe], chance);
        }
        choice = only(chance > 0, min((choice - start) / chance, below_one));

        BsdfSample sample{normal, all3(0), 0, 1, takes[matte] | takes[back], every_lane(false)};
        Mask is_spread = sample.is_diffuse | takes[highlight];
        if (any(sample.is_diffuse)) sample.direction = cosine_direction(flipped(takes[back], normal), u);
        if (any(takes[highlight])) {
            const Float cosine = pow(1 - u.x, 1 / (shininess_ + 1));
            const Vec3 around = around_z(safe_sqrt(1 - square(cosine)), cosine, u.y);
            assign(sample.direction, takes[highlight], Frame::around(reflect(-to_eye, normal)).to_world(around));
            assign(sample.alpha, takes[highlight], 1 / sqrt(2 * shininess_ + 1));
        }
        for (const Lobe lobe : {base, coat}) {
            const Reflection& r = lobe == base ? base_ : coat_;
            if (const Mask is_mirror = takes[lobe] & r.is_mirror(); any(is_mirror)) {
                assign(sample.direction, is_mirror, reflect(-to_eye, r.frame.z));
                assign(sample.weight, is_mirror, r.albedo / chance);
                assign(sample.alpha, is_mirror, Float(0));
            }
            if (const Mask is_rough = takes[lobe] & ~r.is_mirror(); any(is_rough)) {
                const Vec3 local = reflect(-r.view, r.ggx.sample_visible_normal(r.view, u));
                assign(sample.direction, is_rough, r.frame.to_world(local));
                assign(sample.alpha, is_rough, r.ggx.alpha_x);
                is_spread |= is_rough & (local.z > 0);
            }
        }
        if (any(is_spread)) {
            const BsdfValue found = evaluate(sample.direction, {false, every_lane(false)});
            is_spread &= found.pdf > 1e-20F;
            assign(sample.weight, is_spread, found.value / found.pdf);
            sample.pdf = only(is_spread, found.pdf);
        }
        if (any(takes[transmission])) {
            Float rest = choice;
            assign(sample, takes[transmission], sample_transmission(u, rest));
            assign(choice, takes[transmission], rest);
        }
        return sample;
    }

    Vec3 normal;
    Vec3 to_eye;
    Vec3 ambient{};  // What multiplies the ambient lights.

private:
    enum Lobe { matte, base, coat, highlight, transmission, back, lobe_count };

    // An interpolated or mapped normal can face away from the eye.
    HWY_INLINE static Vec3 facing(Vec3 normal, Vec3 to_eye) {
        return normalize(normal + to_eye * max(least_cosine - dot(normal, to_eye), 0));
    }

    // As make_bsdf() in pbr.glsl. It comes first, so the other lanes are left black.
    void make_pbr(const Surfaces& s, const Mask& mask, const Settings& settings) {
        const Mask has_layers = mask & has(settings.traits, Trait::has_layers);
        const Float roughness = saturate(max(s.roughness, settings.least_roughness)), alpha = square(roughness);
        Float entering = only(mask, 1);
        if (any(has_layers)) entering = add_upper_layers(s, has_layers, entering, settings.least_roughness);

        Float dielectric_albedo = 0;
        if (any(mask & (s.metallic + s.dielectric.w > 0)) || any(has_layers)) {
            const Vec2 weights = AlbedoTable(n_dot_v_, roughness).weights();
            const Float white = weights.x + weights.y;
            Vec3 metal_f0 = min(s.color, all3(1)), metal_f90 = all3(1), f0 = s.dielectric.xyz,
                 f90 = all3(s.dielectric.w);
            const Vec3 metal = multiple_scattering_gain(metal_f0, 1, white) * s.metallic;
            const Vec3 gain = multiple_scattering_gain(f0, s.dielectric.w, white), dielectric = gain * (1 - s.metallic);
            if (const Mask has_film = has_layers & (s.iridescence.x > 0); any(has_film)) {
                for (const auto& [at_0, at_90] : {std::pair(&metal_f0, &metal_f90), std::pair(&f0, &f90)}) {
                    const Vec3 film = thin_film_fresnel(n_dot_v_, s.iridescence_ior, s.iridescence.y, *at_0);
                    assign(*at_0, has_film, mix(*at_0, film, s.iridescence.x));
                    assign(*at_90, has_film, mix(*at_90, film, s.iridescence.x));
                }
            }
            base_.orient(Frame::around(normal), to_eye);
            base_.ggx = {alpha, alpha};
            base_.indirect_gain = 1;
            if (any(has_layers & (s.anisotropy.w > 0))) stretch_base(s, has_layers, white);
            base_.set_fresnel(only(mask, (metal * metal_f0 + dielectric * f0) * entering),
                              only(mask, (metal * metal_f90 + dielectric * f90) * entering), weights);
            dielectric_albedo = max_component(gain * (f0 * weights.x + f90 * weights.y));
        }
        const Float beneath = entering * saturate(1 - dielectric_albedo);
        const Vec3 color = only(mask, s.color * (beneath * (1 - s.metallic)));
        transmittance_ = only(mask, color * s.transmission);
        lambert_ = color - transmittance_;
        ambient = only(mask, s.color * (1 - s.transmission * (1 - s.metallic))) + sheen_albedo_;
        const Mask is_translucent = has_layers & (s.diffuse_transmission.w > 0);
        if (!any(is_translucent)) return;
        const Float scattered = s.diffuse_transmission.w * (1 - s.metallic) * (1 - s.transmission);
        back_lambert_ = only(is_translucent, s.diffuse_transmission.xyz * (beneath * scattered));
        lambert_ *= 1 - only(is_translucent, s.diffuse_transmission.w);
        ambient += only(is_translucent, (s.diffuse_transmission.xyz - s.color) * scattered);
    }

    // The coat and the sheen. Returns the share of light that passes them.
    Float add_upper_layers(const Surfaces& s, const Mask& mask, Float entering, const Float& least_roughness) {
        if (const Mask is_coated = mask & (s.clearcoat.x > 0); any(is_coated)) {
            const Float roughness = saturate(max(s.clearcoat.y, least_roughness));
            const Float strength = only(is_coated, s.clearcoat.x);
            coat_.orient(Frame::around(select(is_coated, facing(s.clearcoat_normal, to_eye), normal)), to_eye);
            coat_.ggx = {square(roughness), square(roughness)};
            coat_.indirect_gain = 1;
            coat_.set_fresnel(all3(0.04F * strength), all3(strength), AlbedoTable(coat_.view.z, roughness).weights());
            entering -= coat_.albedo.x;
        }
        if (const Mask has_sheen = mask & is_positive(s.sheen.xyz); any(has_sheen)) {
            sheen_ = s.sheen.xyz * entering;
            sheen_alpha_ = max(square(s.sheen.w), 0.005F);
            sheen_albedo_ = only(has_sheen, sheen_ * AlbedoTable(n_dot_v_, saturate(s.sheen.w)).sheen());
            entering -= max_component(sheen_albedo_);
        }
        return entering;
    }

    void stretch_base(const Surfaces& s, const Mask& mask, const Float& round_albedo) {
        const Vec3 across = cross(normal, s.anisotropy.xyz), y = normalize(across);
        const Float narrow = max(base_.ggx.alpha_y, least_alpha);
        Reflection stretched = base_;
        stretched.orient({cross(y, normal), y, normal}, to_eye);
        stretched.ggx = {mix(narrow, 1, square(s.anisotropy.w)), narrow};
        // The table knows round lobes only, and a stretched one loses more to masking.
        stretched.indirect_gain = round_albedo / stretched.ggx.white_albedo(stretched.view);
        assign(base_, mask & (s.anisotropy.w > 0) & (squared_length(across) > 1e-6F), stretched);
    }

    // All models but pbr.
    void make_classic(const Surfaces& s, const Mask& mask, const Settings& settings) {
        const Mask is_phong = mask & is_model(settings.traits, Model::phong);
        const Mask is_mirror = mask & is_model(settings.traits, Model::mirror);
        const Mask is_water = mask & is_model(settings.traits, Model::water);
        is_toon_ = mask & is_model(settings.traits, Model::toon);
        hides_points_ = is_phong | is_mirror;

        Vec3 reflected = all3(0);
        if (const Mask reflects = (is_phong & (s.reflectivity > 0)) | is_mirror | is_water; any(reflects)) {
            constexpr float water_f0 = 0.02F;
            const Vec3 tint = select(is_mirror | has(settings.traits, Trait::is_metal), s.color, all3(1));
            const Vec3 f90 = tint * select(is_phong, s.reflectivity, Float(1));
            const Float roughness = max(only(is_water, s.roughness), settings.least_roughness);
            const Vec2 weights = AlbedoTable(n_dot_v_, roughness).weights();
            Reflection mirror{};
            mirror.orient(Frame::around(normal), to_eye);
            mirror.ggx = {square(roughness), square(roughness)};
            mirror.indirect_gain = 1;
            mirror.set_fresnel(select(is_water, all3(water_f0), f90) / (weights.x + weights.y),
                               f90 / (weights.x + weights.y), weights);
            assign(base_, reflects, mirror);
            reflected = mirror.albedo;
        }
        const Vec3 color = select(is_model(settings.traits, Model::unlit), min(s.color, all3(1)), s.color);
        const Vec3 entering =
            only(~is_mirror, color) * (1 - select(is_water, reflected, all3(only(is_phong, s.reflectivity))));
        const Vec3 through =
            entering * select(is_water, settings.water_transmittance, all3(only(is_phong, s.transmission)));
        assign(transmittance_, mask, through);
        assign(lambert_, mask, (entering - through) * select(is_water, s.deep_color, all3(1)));
        assign(ambient, mask, select(is_phong, s.ambient * ((1 - s.reflectivity) * (1 - s.transmission)), lambert_));
        transmission_alpha_ = only(~mask, transmission_alpha_);
        interface_.is_solid |= is_water;
        highlight_ = only(is_phong | is_toon_, s.specular);
        shininess_ = s.shininess;
        bands_ = s.bands;
        rim_ = only(n_dot_v_ <= 0.3F, s.rim);
        lambert_gain_ = s.indirect_gain;
    }

    Vec3 highlight_albedo() const {
        const Mask has_highlight = is_positive(highlight_);
        if (!any(has_highlight | is_toon_)) return all3(0);
        return only(has_highlight | is_toon_, only(is_toon_, rim_) + highlight_ * (2 / (shininess_ + 1)));
    }

    // A sheet bends light back as it leaves, so the blur is all that remains. pbr.glsl scales it in the same way.
    HWY_INLINE Float transmission_alpha() const {
        return transmission_alpha_ * select(interface_.is_solid, Float(1), saturate(3 - 3 / interface_.eta));
    }

    void weigh_lobes() {
        chances_ = {mean_component(lambert_ + sheen_albedo_),
                    mean_component(base_.albedo),
                    mean_component(coat_.albedo),
                    only(~is_toon_, mean_component(highlight_albedo())),
                    mean_component(transmittance_),
                    mean_component(back_lambert_)};
        Float total = 0;
        for (const Float& chance : chances_) total += chance;
        const Float scale = only(total > 1e-30F, 1 / total);
        for (Float& chance : chances_) chance *= scale;
    }

    // Lambert's lobe with the highlight of phong.glsl or toon.glsl.
    BsdfValue evaluate_classic(const Vec3& to_light, const Source& source) const {
        const Float n_dot_l = dot(normal, to_light);
        const Float lobe = pow(min(dot(reflect(-to_eye, normal), to_light), 1), shininess_);
        const Vec3 toon = source.is_light ? rim_ + lambert_ * (ceil(n_dot_l * bands_ - 1e-4F) / bands_) +
                                                only(lobe >= 0.5F, highlight_)
                                          : lambert_ * (lambert_gain_ * n_dot_l);
        return {select(is_toon_, toon, lambert_ * n_dot_l + highlight_ * lobe) * (1 / pi),
                (chances_[matte] * n_dot_l + chances_[highlight] * lobe * (shininess_ + 1) * 0.5F) * (1 / pi)};
    }

    // No light is lost to masking, so that rough glass passes the furnace test.
    BsdfSample sample_transmission(const Vec2& u, Float& choice) const {
        const Float alpha = transmission_alpha();
        Vec3 facet = normal;
        if (const Mask is_rough = alpha >= least_alpha; any(is_rough)) {
            const Frame frame = Frame::around(normal);
            assign(facet, is_rough, frame.to_world(Ggx{alpha, alpha}.sample_visible_normal(frame.to_local(to_eye), u)));
        }
        const Vec3 reflected = reflect(-to_eye, facet);
        // From outside, the reflection has a lobe of its own, unless it is total.
        const Float reflectance = fresnel_reflectance(saturate(dot(to_eye, facet)), interface_.eta);
        const Mask is_reflected =
            happens(only(interface_.is_solid & (interface_.is_bare | (reflectance >= 1)), reflectance), choice);
        const Vec3 passed =
            select(interface_.is_solid, refract(to_eye, facet, interface_.eta), reflect(reflected, normal));
        const Vec3 weight = select(is_reflected & interface_.is_bare, all3(1), transmittance_ / chances_[transmission]);
        return {select(is_reflected, reflected, passed), weight, 0, alpha, every_lane(false), ~is_reflected};
    }

    Float n_dot_v_{};
    Interface interface_{};
    Vec3 lambert_{}, back_lambert_{};
    Vec3 sheen_{}, sheen_albedo_{};
    Float sheen_alpha_{};
    Reflection base_, coat_;  // Without an albedo, they hold nothing else.
    Mask hides_points_{};     // The base shows no light that paths cannot hit.
    Vec3 transmittance_{};
    Float transmission_alpha_{};

    Vec3 highlight_{};
    Float shininess_{};
    Mask is_toon_{};
    Float bands_{}, rim_{}, lambert_gain_{};

    std::array<Float, lobe_count> chances_{};
};

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
