// Pearson's chi-square test of each sampler against its density, as in Mitsuba's and pbrt's test suites.
#include "trace/wide/bsdf.hpp"
#include "trace/wide/light_choice.hpp"
#include "trace/wide/sky.hpp"

#include <doctest/doctest.h>
#include <glm/gtc/packing.hpp>

#include <functional>
#include <numeric>

namespace tintype::trace::HWY_NAMESPACE {
namespace {

constexpr int draws = 40'000, rings = 12, sectors = 16;

// Independent numbers, since the test assumes that the counts are multinomial.
Float uniform(int first, std::uint32_t use) {
    return Sequence(lane_numbers() + first, 1).unstratified(use);
}

// The excess of the statistic over its mean, in standard deviations: Wilson and Hilferty, 1931. Bins that expect little
// are pooled.
double excess_of(const std::vector<double>& counts, const std::vector<double>& chances) {
    double statistic = 0, freedom = 1, rare_count = 0, rare_expected = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const double expected = chances[i] * draws;
        rare_count += expected < 5 ? counts[i] : 0;
        rare_expected += expected < 5 ? expected : 0;
        statistic += expected < 5 ? 0 : std::pow(counts[i] - expected, 2) / expected;
        freedom += expected < 5 ? 0 : 1;
    }
    statistic += std::pow(rare_count - rare_expected, 2) / std::max(rare_expected, 5.0);
    return (std::cbrt(statistic / freedom) - 1 + 2 / (9 * freedom)) / std::sqrt(2 / (9 * freedom));
}

// `sample` gives a direction of 0 where it makes none that `pdf` counts.
double excess_of(const std::function<Vec3(const Vec2& u, Float choice)>& sample,
                 const std::function<Float(const Vec3&)>& pdf) {
    std::vector<double> counts(rings * sectors), chances(counts.size());
    for (int i = 0; i < draws; i += lanes) {
        const Vec3 directions = sample({uniform(i, 0), uniform(i, 1)}, uniform(i, 2));
        for (const int lane : LanesOf(squared_length(directions) > 0)) {
            const auto d = get_lane<glm::vec3>(directions, lane);
            const int ring = std::min(int((d.z + 1) / 2 * rings), rings - 1);
            ++counts[ring * sectors + int((std::atan2(d.y, d.x) / (2 * pi) + 1) * sectors) % sectors];
        }
    }
    constexpr int points = 512;  // In each bin.
    for (int bin = 0; bin < rings * sectors; ++bin) {
        const int ring = bin / sectors;
        for (int i = 0; i < points; i += lanes) {
            const Vec2 u = Sequence(lane_numbers() + i, bin).pair(0);
            const Float z = (float(ring) + u.x) * (2.0F / rings) - 1;
            const Vec3 direction = around_z(safe_sqrt(1 - z * z), z, (float(bin % sectors) + u.y) / sectors);
            chances[bin] += sum_of_lanes(pdf(direction)) * (4 * pi / (rings * sectors * points));
        }
    }
    REQUIRE(std::accumulate(chances.begin(), chances.end(), 0.0) > 0.3);
    return excess_of(counts, chances);
}

constexpr double chance_excess = 4;  // A right sampler goes beyond this once in 30,000 runs.

Bsdf bsdf_of(Model model, const std::function<void(Surface&)>& change, float eta = 1.5F, bool is_bare = false) {
    Surface s = Material().factors;
    s.normal = s.clearcoat_normal = {0, 0, 1};
    s.color = glm::vec3(0.3F);
    s.dielectric = {0.04F, 0.04F, 0.04F, 1};
    s.roughness = 0.6F;
    change(s);
    const Mask all = every_lane(true);
    return {broadcast<Surfaces>(s),
            {0.6F, 0, 0.8F},
            {all, trait_of(model) | Trait::has_layers, {eta, all, every_lane(is_bare), all}, 0, all3(1)}};
}

double excess_of(const Bsdf& sampled, const Bsdf& evaluated) {
    return excess_of(
        [&](const Vec2& u, Float choice) {
            const BsdfSample sample = sampled.sample(u, choice);
            return only(sample.pdf > 0, sample.direction);
        },
        [&](const Vec3& direction) {
            return evaluated.evaluate(direction, {false, every_lane(false)}).pdf;
        });
}

TEST_CASE("a BSDF's samples follow its density") {
    const std::vector<std::pair<const char*, Bsdf>> bsdfs{
        {"matte", bsdf_of(Model::unlit, [](Surface&) {})},
        {"plastic", bsdf_of(Model::pbr, [](Surface&) {})},
        {"metal", bsdf_of(Model::pbr, [](Surface& s) { s.metallic = 1; })},
        {"brushed", bsdf_of(Model::pbr,
                            [](Surface& s) {
                                s.metallic = 1, s.anisotropy = {0.6F, 0.8F, 0, 0.7F};
                            })},
        {"coated", bsdf_of(Model::pbr,
                           [](Surface& s) {
                               s.color *= 0.1F, s.clearcoat = {1, 0.5F};
                           })},
        {"cloth", bsdf_of(Model::pbr, [](Surface& s) { s.sheen = glm::vec4(0.5F); })},
        {"leaf", bsdf_of(Model::pbr, [](Surface& s) { s.diffuse_transmission = glm::vec4(0.5F); })},
        {"phong", bsdf_of(Model::phong, [](Surface& s) { s.specular = glm::vec3(1), s.shininess = 12; })}};
    for (const auto& one : bsdfs) {
        INFO(std::string(one.first));
        CHECK(excess_of(one.second, one.second) < chance_excess);
    }
    const Bsdf rougher = bsdf_of(Model::pbr, [](Surface& s) { s.metallic = 1, s.roughness = 0.63F; });
    CHECK(excess_of(rougher, bsdfs[2].second) > chance_excess);
}

// Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007, give the Jacobians.
TEST_CASE("rough glass refracts and reflects about visible normals") {
    for (const float eta : {1.5F, 1 / 1.5F}) {
        const Bsdf bsdf = bsdf_of(
            Model::pbr, [](Surface& s) { s.roughness = 0.9F; }, eta, true);
        const Ggx ggx{0.81F, 0.81F};
        const Vec3 view = bsdf.to_eye;
        const auto pdf = [&](const Vec3& light) {
            const Vec3 mirror = normalize(view + light), sum = normalize(view + light * eta),
                       lens = flipped(sum.z < 0, sum);
            const Float reflected = ggx.reflection_pdf(view, mirror) * fresnel_reflectance(dot(view, mirror), eta);
            const Float near = dot(view, lens), far = -dot(light, lens);
            const Float refracted = 4 * near * ggx.reflection_pdf(view, lens) * (1 - fresnel_reflectance(near, eta)) *
                                    eta * eta * far / square(near - eta * far);
            return only(mirror.z > 0, reflected) + only((near > 0) & (far > 0), refracted);
        };
        CHECK(excess_of([&](const Vec2& u, Float choice) { return bsdf.sample(u, choice).direction; }, pdf) <
              chance_excess);
    }
}

TEST_CASE("a light's samples follow its density") {
    for (const LightKind kind : {LightKind::sphere, LightKind::rectangle, LightKind::triangle}) {
        for (const float distance : {1.0F, 3.2F}) {
            Light one{};
            one.position =
                kind == LightKind::sphere ? glm::vec3(distance, 0.3F, 0.2F) : glm::vec3(distance, -0.7F, -0.4F);
            one.strength = glm::vec3(1);
            one.cone.w = 1;
            one.radius = 0.9F;
            one.edge1 = {0.1F, 1.6F, 0};
            one.edge2 = {0, 0, 1.3F};
            const auto light = broadcast<Lights>(one);
            const auto pdf = [&](const Vec3& direction) {
                const bool is_sphere = kind == LightKind::sphere;
                const LightSample met =
                    meet_light(is_sphere ? kind : LightKind::rectangle, light, all3(0), direction, infinity);
                const Mask is_inside = every_lane(kind != LightKind::triangle) | (met.point.x + met.point.y < 1);
                return only(is_positive(met.light) & is_inside,
                            is_sphere ? met.pdf : FlatView(kind, light, all3(0)).pdf(direction, met.distance));
            };
            INFO("kind ", int(kind), " at ", distance);
            CHECK(excess_of([&](const Vec2& u, Float) { return sample_light(kind, light, all3(0), u).direction; },
                            pdf) < chance_excess);
        }
    }
}

TEST_CASE("a tree chooses its lights as often as it says, and leaves the number uniform") {
    std::vector<Light> lights(37);
    for (int i = 0; Light & light : lights) {
        light.position = {i % 5 - 2, i % 7 - 1, i / 4};
        light.strength = glm::vec3(float(1 + i % 3));
        light.cone = i++ % 2 == 0 ? glm::vec4(0, 0, 0, 1) : glm::vec4(0, 0, 2, -0.5F);
    }
    const LightTree tree(LightKind::sphere, lights);
    const Vec3 position{0.2F, 0.1F, -1}, normal{0, 1, 0};
    const Mask all = every_lane(true);
    constexpr int parts = 4;
    std::vector<double> counts(lights.size() * parts), chances(counts.size());
    for (int i = 0; i < draws; i += lanes) {
        Float u = uniform(i, 0);
        const LightChoice choice = choose_light(tree, position, normal, all, u);
        for (const int lane : LanesOf(choice.probability > 0))
            ++counts[get_lane<int>(choice.index * parts + to_int(u * parts), lane)];
    }
    for (std::uint32_t i = 0; i < chances.size(); ++i)
        chances[i] = get_lane<float>(probability_of_light(tree, i / parts, position, normal, all), 0) / parts;
    CHECK(excess_of(counts, chances) < chance_excess);
}

TEST_CASE("the sky's samples follow its density") {
    constexpr int height = 16;
    Raster<std::uint32_t> texels(2 * height + 2, height + 2);
    for (int y = 0; y < texels.height(); ++y)
        for (int x = 0; x < texels.width(); ++x)
            texels.at(x, y) = glm::packF3x9_E1x5(glm::vec3(float(2 + std::sin(x * 0.5) + std::cos(y * 0.7 + x * 0.2))));
    const Environment sky{std::make_shared<EnvironmentMap>(std::move(texels), height), glm::vec3(1),
                          glm::mat3(0.6F, 0, 0.8F, 0, 1, 0, -0.8F, 0, 0.6F)};
    const auto sample = [&](const Vec2& u, Float) {
        const SkySample found = sample_sky(sky, u);
        return only(abs(sky_toward(sky, found.direction).pdf - found.pdf) < 0.01F * found.pdf, found.direction);
    };
    CHECK(excess_of(sample, [&](const Vec3& direction) { return sky_toward(sky, direction).pdf; }) < chance_excess);
}

}  // namespace
}  // namespace tintype::trace::HWY_NAMESPACE
