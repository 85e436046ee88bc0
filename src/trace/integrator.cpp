#include "trace/integrator.hpp"

#include "trace/caustics.hpp"

#include <utility>

namespace tintype::trace {
namespace {

float luminance_of(glm::vec3 color) {
    return glm::dot(color, glm::vec3(0.2126F, 0.7152F, 0.0722F));
}

// OpenGL lights water by what it finds behind it on the screen, which would be wrong here.
bool takes_all_lights(const Lighting& lighting, const Point& point) {
    return lighting.transport != Transport::environment || point.shape->material.model == Model::water;
}

}  // namespace

// A point that takes samples of the lights.
struct Integrator::Receiver {
    const Point& point;
    const Bsdf& bsdf;
    bool takes_lights;        // Otherwise it takes only the environment.
    bool takes_exact_lights;  // Otherwise exact_light() has added them.
    bool leaves_lights_to_photons;
    bool has_path;  // A path goes on from it, and may hit the same light.
    glm::vec4 relief{1};
};

Integrator::Integrator(const Scene& scene, const LightingSettings& lighting, const IntegratorSettings& settings)
    : scene_(scene), lighting_(scene, lighting), settings_(settings),
      caustics_(trace_caustics(scene, lighting_, settings.bounces > 0 ? settings.photons : 0, settings.seed)) {}

Bsdf Integrator::make_bsdf(const Point& point, const Surface& surface, glm::vec3 to_eye, float least_roughness) const {
    const Material& material = point.shape->material;
    Bsdf::Settings settings{point.is_back, least_roughness};
    if (material.model == Model::water) {
        Sequence sequence(0, 0);
        const glm::vec3 bent = glm::refract(-to_eye, surface.normal, 1 / material.ior);
        const std::optional<Hit> bed = scene_.intersect(point.ray_toward(bent), true, sequence);
        settings.water_transmittance = bed ? glm::exp(-material.absorption * bed->distance) : glm::vec3(0);
    }
    return {material, surface, to_eye, settings};
}

Vertex Integrator::vertex_at(const Fragment& fragment) const {
    const Point point = scene_.find_fragment(scene_.shape(fragment.shape), fragment.position, fragment.surface.normal,
                                             fragment.to_eye, fragment.slack);
    static const Material matte;
    if (fragment.is_lightmap_texel) return {&fragment, point, {matte, fragment.surface, fragment.surface.normal, {}}};
    // The denoiser divides the light by the albedo, so no colour may be quite black.
    Surface surface = fragment.surface;
    surface.color =
        point.shape->material.model == Model::shadow_catcher ? glm::vec3(1) : glm::max(surface.color, 1e-6F);
    // A fragment has no room for this.
    if (const Material& material = point.shape->material; material.transmits_diffusely())
        surface.diffuse_transmission =
            (point.hit ? scene_.surface_at(*point.hit, point, false) : material.factors).diffuse_transmission;
    return {&fragment, point, make_bsdf(point, surface, fragment.to_eye, 0)};
}

glm::vec3 Integrator::visibility(const Point& point, glm::vec3 direction, float distance, bool ignores_bending) const {
    if (!point.shape->receives_shadows) return glm::vec3(1);
    if (point.shape->material.transmits_diffusely() && glm::dot(direction, point.face) < 0)
        return scene_.transmittance(
            {point.ray_toward(direction).origin, direction, 0, std::max(0.999F * distance - 4 * point.rounding, 0.0F)},
            ignores_bending);
    // Light that grazes a coarse mesh starts from the smooth surface, or the facets would shadow each other.
    const glm::vec3 start = point.position + point.face * point.rounding;
    const glm::vec3 lift = point.bulge * saturate(1 - glm::dot(point.face, direction) / 0.3F);
    // It ends short of an emitter's own triangle.
    const float far = 0.999F * distance - 4 * point.rounding - glm::length(lift);
    const glm::vec3 passing = scene_.transmittance({start + lift, direction, 0, std::max(far, 0.0F)}, ignores_bending);
    const bool starts_beyond_a_wall = lift != glm::vec3(0) && max_component(passing) > 0 &&
                                      scene_.is_blocked({start, safe_normalize(lift), 0, glm::length(lift)});
    return starts_beyond_a_wall ? glm::vec3(0) : passing;
}

// Calls add(light, direction, distance) with the unshadowed light of each sample. The distance is 0 if it casts none.
void Integrator::sample_lights(const Receiver& receiver, Sequence& sequence, const auto& add) const {
    const Point& point = receiver.point;
    const Bsdf& bsdf = receiver.bsdf;
    for (const Lighting::Group& group : lighting_.groups) {
        if (!(receiver.takes_lights || group.is_environment) || (group.is_exact && !receiver.takes_exact_lights) ||
            (receiver.leaves_lights_to_photons && !group.is_emission()))
            continue;
        glm::vec2 u = sequence.next_pair();
        const auto [light, probability] = group.tree.choose(point.position, bsdf.lit_side(), u.x);
        if (light == nullptr) continue;
        const bool is_triangle = group.is_emission();
        LightSample sample = light->sample(point.position, u);
        const bool is_hit = light->is_hit_by_paths && sample.pdf > 0;
        const Source source = is_triangle ? Source::indirect : is_hit ? Source::sized_light : Source::point_light;
        if (!(max_component(sample.light) > 0)) continue;
        const auto [value, pdf] = bsdf.evaluate(sample.direction, source);
        if (!(max_component(value) > 0)) continue;
        if (is_triangle)
            sample.light =
                scene_.emission_at({0, sample.point, light->instance, light->triangle}, -sample.direction) / sample.pdf;
        float weight = (light->relief_index >= 0 ? receiver.relief[light->relief_index] : 1) / probability;
        if (is_hit && receiver.has_path && (is_triangle || !bsdf.is_toon()))
            weight *= mis_weight(sample.pdf * probability, pdf);
        add(value * sample.light * weight, sample.direction, light->casts_shadows ? sample.distance : 0);
    }
    if (lighting_.environment.is_worth_sampling() && bsdf.responds_to(Source::indirect)) {
        const Environment::Sample sample = lighting_.environment.sample(sequence.next_pair());
        const auto [value, pdf] = bsdf.evaluate(sample.direction, Source::indirect);
        if (sample.pdf > 0 && max_component(value) > 0)
            add(value * sample.radiance * (mis_weight(sample.pdf, pdf) / sample.pdf), sample.direction, infinity);
    }
    if (receiver.takes_lights && max_component(lighting_.ambient * bsdf.ambient) > 0) {
        const glm::vec3 direction = cosine_direction(bsdf.normal, sequence.next_pair());
        add(lighting_.ambient * bsdf.ambient,
            glm::dot(direction, point.face) < 0 ? glm::reflect(direction, point.face) : direction, infinity);
    }
}

glm::vec3 Integrator::exact_light(const Vertex& vertex) const {
    const auto& [fragment, point, bsdf] = vertex;
    glm::vec3 sum(0);
    if (!caustics_.empty() && max_component(bsdf.lambert()) > 1e-5F && point.shape->receives_shadows)
        sum += bsdf.lambert() * caustics_.light_at(point, scene_);
    if (!takes_all_lights(lighting_, point)) return sum;
    if (point.shape->material.model == Model::water) sum += lighting_.open_ambient * bsdf.ambient;
    for (const Lighting::Group& group : lighting_.groups) {
        if (!group.is_exact) continue;
        for (const Light& light : group.tree.lights()) {
            const LightSample sample = light.sample(point.position, {});
            glm::vec3 value = sample.light * bsdf.evaluate(sample.direction, Source::point_light).value;
            if (light.relief_index >= 0) value *= fragment->relief[light.relief_index];
            if (max_component(value) > 0 && light.casts_shadows)
                value *= visibility(point, sample.direction, sample.distance, lighting_.transport != Transport::all);
            sum += value;
        }
    }
    return sum;
}

bool Integrator::needs_paths() const {
    return lighting_.transport != Transport::direct ||
           max_component(lighting_.environment.scale + lighting_.ambient) > 0 ||
           !std::ranges::all_of(lighting_.groups, &Lighting::Group::is_exact);
}

glm::vec2 Integrator::trace_shadow(const Vertex& vertex, Sequence& sequence) const {
    // The fragment's colour holds the light that OpenGL has found with and without its shadows.
    const glm::vec3 drawn = vertex.fragment->surface.color;
    glm::vec2 sum(drawn.y - drawn.x, drawn.y);
    const auto add = [&](glm::vec3 light, glm::vec3 direction, float distance) {
        const glm::vec3 passing = distance > 0 ? visibility(vertex.point, direction, distance, true) : glm::vec3(1);
        sum += glm::vec2(luminance_of(light * (1.0F - passing)), luminance_of(light));
    };
    sample_lights({vertex.point, vertex.bsdf, takes_all_lights(lighting_, vertex.point), true, false, false}, sequence,
                  add);
    const BsdfSample sample = vertex.bsdf.sample(sequence.next_pair(), 0);
    if (sample.pdf > 0 && glm::dot(sample.direction, vertex.point.face) > 0) {
        const Environment::Sample sky = lighting_.environment.toward(sample.direction);
        add(sky.radiance * mis_weight(sample.pdf, sky.pdf), sample.direction, infinity);
    }
    return sum;
}

// One path, from its fragment until it leaves the scene or is absorbed.
class Integrator::Path {
public:
    Path(const Integrator& integrator, const Vertex& vertex, const Bsdf& part, Sequence& sequence, int bounces)
        : owner_(integrator), scene_(integrator.scene_), lighting_(integrator.lighting_),
          settings_(integrator.settings_), sequence_(sequence), fragment_(*vertex.fragment), most_bounces_(bounces),
          point_(vertex.point), bsdf_(part), takes_lights_(takes_all_lights(lighting_, point_)),
          scale_(1.0F / glm::max(part.diffuse_albedo() + part.specular_albedo(), 1e-12F)),
          fog_distance_(fragment_.fog_distance) {
        // A mirror adds no fog of its own, as in OpenGL.
        if (settings_.fog && point_.shape->material.model != Model::mirror)
            fog_factor_ = float(settings_.fog->visibility(fog_distance_));
    }

    PathSample run() {
        for (;; ++bounce_) {
            gather_lights();
            if (!scatter()) break;
            // What receives no shadows sees only the sky.
            const bool sees_shapes = bounce_ > 0 || point_.shape->receives_shadows || !is_diffuse_;
            const std::optional<Hit> hit = sees_shapes ? scene_.intersect(ray_, is_diffuse_, sequence_) : std::nullopt;
            if (hit) ray_.far = hit->distance;
            add_lights_on_ray();
            if (!hit) leave_scene();
            if (!hit || !arrive_at(*hit)) break;
        }
        result_.bounces = bounce_;
        return result_;
    }

private:
    // Where the lights were last sampled, for weighing a light that the path then hits.
    struct Origin {
        glm::vec3 position{0}, normal{0}, direction{0};
        float pdf = 0;
        bool hits_lights = true;  // Otherwise samples or photons bring all their light.
    };

    void add(glm::vec3 light) { (is_direct_ ? result_.direct : result_.indirect) += throughput_ * light; }

    bool leaves_lights_to_photons() const { return is_diffuse_ && point_.shape->material.makes_caustics(); }

    void gather_lights() {
        const bool is_first = bounce_ == 0;
        if (bsdf_.responds_to(Source::point_light) || max_component(bsdf_.ambient) > 0)
            owner_.sample_lights({point_, bsdf_, takes_lights_, !is_first, leaves_lights_to_photons(), true,
                                  is_first ? fragment_.relief : glm::vec4(1)},
                                 sequence_, [&](glm::vec3 light, glm::vec3 direction, float distance) {
                                     const bool has_no_photons = lighting_.transport == Transport::direct;
                                     if (distance > 0)
                                         light *= owner_.visibility(point_, direction, distance, has_no_photons);
                                     add(light);
                                 });
        if (is_first) return;
        if (takes_lights_ && !is_diffuse_) add(lighting_.open_ambient * bsdf_.ambient);
        // Looking photons up is slow, and their bounced light is smooth, so few such paths do it.
        const float chance = is_diffuse_ ? 0.125F : 1;
        if (!owner_.caustics_.empty() && max_component(bsdf_.lambert()) > 0 && sequence_.next() < chance)
            add(bsdf_.lambert() * owner_.caustics_.light_at(point_, scene_) / chance);
    }

    // Chooses the next direction. Returns false if the path ends.
    bool scatter() {
        const Material& material = point_.shape->material;
        // From its first refraction that spreads the colours, a path carries only one of them.
        const bool disperses = material.dispersed_iors && material.is_solid;
        const int channel =
            channel_ || !disperses ? channel_.value_or(0) : std::min(int(3 * sequence_.next_pair().x), 2);
        if (disperses) bsdf_.set_ior((*material.dispersed_iors)[channel]);
        BsdfSample sample = bsdf_.sample(sequence_.next_pair(), sequence_.next());
        const bool is_through = sample.kind == BsdfSample::Kind::transmission;
        if (disperses && is_through && !std::exchange(channel_, channel)) throughput_ *= glm::mat3(3)[channel];
        // Shadow rays pass straight through a rough sheet, so a path that shares their work must too.
        if (is_through && !material.is_solid && material.model != Model::water && origin_.pdf > 0)
            sample.direction = -bsdf_.to_eye;
        throughput_ *= sample.weight;
        if (!(max_component(throughput_) > 0)) return false;

        // A shading normal can send light to the wrong side of the triangle. It is folded back, so that none is lost.
        const bool is_to_back =
            is_through || (sample.kind == BsdfSample::Kind::diffuse && glm::dot(sample.direction, bsdf_.normal) < 0 &&
                           material.transmits_diffusely());
        const bool is_folded = is_to_back != (glm::dot(sample.direction, point_.face) < 0);
        if (is_folded) sample.direction = glm::reflect(sample.direction, point_.face);
        if (!is_through) {
            const bool is_found_otherwise = is_folded || bsdf_.is_toon() || leaves_lights_to_photons();
            origin_ = {point_.position, bsdf_.lit_side(), sample.direction, is_folded ? 0 : sample.pdf,
                       !is_found_otherwise && (sample.pdf > 0 || !was_spread_)};
            was_spread_ = was_spread_ || sample.pdf > 0;
            is_only_refracted_ = false;
        } else if (material.is_solid) {
            absorption_ = point_.is_back ? glm::vec3(0) : material.absorption;
            crossed_solid_ = true;
        }
        const bool shows_objects = sample.kind != BsdfSample::Kind::diffuse && material.shows_other_objects();
        if (lighting_.transport == Transport::environment)
            takes_lights_ = shows_objects && (takes_lights_ || bounce_ == 0);
        if (bounce_ == 0) starts_at_mirror_ = material.model == Model::mirror || material.model == Model::water;
        is_diffuse_ = is_diffuse_ || sample.kind == BsdfSample::Kind::diffuse;
        alpha_ = std::max(alpha_, sample.alpha);
        ray_ = point_.ray_toward(glm::normalize(sample.direction));

        // Russian roulette. A sharp reflection is spared, since it would show the noise.
        if (bounce_ == 0 || (is_sharp() && bounce_ < 8)) return true;
        const float survival = std::min(max_component(throughput_ * scale_), 1.0F);
        throughput_ /= survival;
        return sequence_.next() < survival;
    }

    bool is_sharp() const { return alpha_ < 0.02F; }
    bool is_straight() const { return glm::distance(ray_.direction, origin_.direction) < straight_angle; }
    // Whether a sample of a light could have come the same way.
    bool is_shared() const { return origin_.pdf > 0 && is_straight(); }

    float weight_of_hit(const LightTree& tree, const Light& light, float pdf) const {
        return mis_weight(origin_.pdf, pdf * tree.probability(light, origin_.position, origin_.normal));
    }

    void add_lights_on_ray() {
        if (!origin_.hits_lights || (was_spread_ && !is_shared())) return;
        for (const Lighting::Group& group : lighting_.groups) {
            if (group.is_exact || group.is_emission()) continue;
            group.tree.for_each_hit(ray_, [&](const Light& light, const LightSample& hit) {
                const float pdf = light.kind == Light::Kind::rectangle
                                      ? light.flat_pdf(origin_.position, ray_.origin + ray_.direction * hit.distance)
                                      : hit.pdf;
                const float relief = bounce_ == 0 && light.relief_index >= 0 ? fragment_.relief[light.relief_index] : 1;
                add(hit.light * (relief * (is_shared() ? weight_of_hit(group.tree, light, pdf) : 1)));
            });
        }
    }

    bool ends_in_background() const {
        if (!is_only_refracted_) return settings_.background_shows_in_mirrors && starts_at_mirror_ && takes_lights_;
        return crossed_solid_
                   ? settings_.background_shows_through_solids && glm::dot(ray_.direction, fragment_.to_eye) < 0
                   : settings_.background_shows_through_sheets;
    }

    // In bright-field lighting the backdrop is little wider than the view, and black cards flank it. A sheet bends no
    // ray, but it stands for a wall of glass, which does so where it is seen edge on.
    float share_on_backdrop() const {
        if (!settings_.has_bright_field || !is_only_refracted_) return 1;
        return crossed_solid_
                   ? glm::smoothstep(0.3F, 0.8F, -glm::dot(ray_.direction, fragment_.to_eye))
                   : glm::smoothstep(0.1F, 0.52F, std::abs(glm::dot(fragment_.surface.normal, fragment_.to_eye)));
    }

    void leave_scene() {
        if (ends_in_background()) {
            constexpr float past_black_cards = 0.25F;
            const float share = share_on_backdrop();
            result_.background += throughput_ * share;
            if (share == 1) return;
            throughput_ *= (1 - share) * past_black_cards;
        }
        const Environment::Sample sky = lighting_.environment.toward(ray_.direction);
        add(sky.radiance * (is_shared() ? mis_weight(origin_.pdf, sky.pdf) : 1));
        if (is_sharp()) result_.seen = sky.radiance / (sky.radiance + 1.0F);
    }

    void pass_through_fog(float distance) {
        const auto factor = float(settings_.fog->visibility(fog_distance_ += distance));
        const float passing = factor / std::max(std::exchange(fog_factor_, factor), 1e-30F);
        if (settings_.fog->color)
            add(settings_.fog->color->linear * (1 - passing));
        else
            result_.background += throughput_ * (1 - passing);
        throughput_ *= passing;
    }

    void add_emission(const Hit& hit, glm::vec3 emission) {
        float weight = 1;
        if (const Light* light = lighting_.emitter_at(hit); light != nullptr && is_shared()) {
            const float pdf = light->flat_pdf(origin_.position, point_.position);
            weight = light->is_hit_by_paths ? weight_of_hit(lighting_.groups.back().tree, *light, pdf) : 0;
        }
        add(emission * weight);
    }

    // Returns false if the path ends there.
    bool arrive_at(const Hit& hit) {
        if (lighting_.transport == Transport::direct && !scene_.shape_of(hit.instance).material.transmits())
            return false;
        if (absorption_ != glm::vec3(0)) throughput_ *= glm::exp(-absorption_ * hit.distance);
        if (settings_.fog && !is_diffuse_) pass_through_fog(hit.distance);
        point_ = scene_.point_at(ray_, hit);
        const Material& material = point_.shape->material;
        const Surface surface = scene_.surface_at(hit, point_, is_sharp());
        if (is_sharp()) result_.seen = glm::min(surface.color, 1.0F);
        if (takes_lights_ && lighting_.transport != Transport::direct) {
            if (max_component(surface.emissive) > 0) add_emission(hit, surface.emissive);
            if (material.model == Model::unlit) add(surface.color);
            if (material.model == Model::unlit) return false;
            // A lightmap holds bounced light already, so it only shows in reflections.
            if (!is_diffuse_) add(surface.color * scene_.baked_light_at(hit));
        }
        is_direct_ = is_direct_ && is_sharp();
        // Past the last bounce, a path still goes through windows, as the shadow rays that it is weighed against do.
        const bool is_last = bounce_ >= most_bounces_;
        if (is_last && (!material.transmits() || bounce_ >= most_bounces_ + 8)) return false;

        // After a rough bounce, reflections are roughened too. That blurs caustics that would otherwise be bright
        // specks: Kaplanyan and Dachsbacher, "Path Space Regularization for Holistic and Robust Light Transport", 2013.
        constexpr float most_added_alpha = 0.1F;
        bsdf_ = owner_.make_bsdf(point_, surface, -ray_.direction, std::sqrt(std::min(alpha_, most_added_alpha)));
        if (is_last) bsdf_ = bsdf_.transmission_part();
        return true;
    }

    const Integrator& owner_;
    const Scene& scene_;
    const Lighting& lighting_;
    const IntegratorSettings& settings_;
    Sequence& sequence_;
    const Fragment& fragment_;
    int most_bounces_;

    Point point_;
    Bsdf bsdf_;
    Ray ray_{};
    Origin origin_;
    int bounce_ = 0;
    bool takes_lights_;
    glm::vec3 throughput_{1};
    glm::vec3 scale_;  // It brings the throughput to 1 at the first bounce.
    glm::vec3 absorption_{0};
    std::optional<int> channel_;
    float fog_distance_;
    float fog_factor_ = 1;

    // Each of these sums up the bounces so far.
    float alpha_ = 0;        // The widest lobe.
    bool is_direct_ = true;  // Only sharp reflections and refractions lie between the fragment and this point.
    bool is_diffuse_ = false;
    bool was_spread_ = false;  // Some reflection was not a perfect mirror's.
    bool is_only_refracted_ = true;
    bool crossed_solid_ = false;
    bool starts_at_mirror_ = false;

    PathSample result_;
};

Integrator::PathSample Integrator::trace(const Vertex& vertex, const Bsdf& part, Sequence& sequence,
                                         bool only_direct) const {
    return Path(*this, vertex, part, sequence, only_direct ? 0 : settings_.bounces).run();
}

}  // namespace tintype::trace
