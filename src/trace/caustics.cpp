#include "trace/caustics.hpp"

#include "base/parallel.hpp"
#include "trace/bsdf.hpp"

#include <map>

namespace tintype::trace {
namespace {

float area_of(const std::array<glm::vec3, 3>& corners) {
    return float(glm::length(glm::cross(glm::dvec3(corners[1] - corners[0]), glm::dvec3(corners[2] - corners[0]))) / 2);
}

// Photons start on the glass or the mirror, so none is spent on missing it.
class PhotonTracer {
public:
    explicit PhotonTracer(const Scene& scene) : scene_(scene) {
        std::vector<double> weights;
        for (std::uint32_t instance = 0; instance < scene.instance_count(); ++instance) {
            const Shape& shape = scene.shape_of(instance);
            if (!shape.casts_shadows || !shape.material.makes_caustics()) continue;
            const auto [entry, is_new] = triangles_.try_emplace(&shape);
            if (is_new) {
                std::vector<double> areas(shape.mesh->triangle_count());
                for (std::uint32_t i = 0; i < areas.size(); ++i) areas[i] = area_of(scene.corners(instance, i));
                entry->second = Distribution(areas);
            }
            instances_.push_back(instance);
            weights.push_back(std::sqrt(entry->second.total()));  // A window must not starve a wine glass.
        }
        by_size_ = Distribution(weights);
    }

    bool has_work() const { return by_size_.total() > 0; }

    void emit(const LightTree& lights, Sequence sequence, float share, std::vector<Photon>& photons) const {
        glm::vec2 u = sequence.next_pair();
        const std::size_t chosen = by_size_.sample(u.x);
        const std::uint32_t instance = instances_[chosen];
        const Shape& shape = scene_.shape_of(instance);
        const Distribution& triangles = triangles_.at(&shape);
        const auto triangle = std::uint32_t(triangles.sample(u.x));
        const std::array<glm::vec3, 3> corners = scene_.corners(instance, triangle);
        const Hit hit{0, point_in_triangle(u), instance, triangle};
        const glm::vec3 position =
            corners[0] + (corners[1] - corners[0]) * hit.weights.x + (corners[2] - corners[0]) * hit.weights.y;

        u = sequence.next_pair();
        const auto [light, probability] = lights.choose(position, glm::vec3(0), u.x);
        if (light == nullptr || !light->casts_shadows) return;
        const LightSample sample = light->sample(position, u);
        if (max_component(sample.light) <= 0) return;
        const Ray arriving{position, -sample.direction};
        const Point point = scene_.point_at(arriving, hit);
        Ray to_light = point.ray_toward(sample.direction);
        to_light.far = sample.distance;
        const glm::vec3 power = sample.light * scene_.transmittance(to_light, false) * scene_.opacity_at(hit) *
                                (glm::dot(point.face, sample.direction) * area_of(corners) * share /
                                 (probability * by_size_.probability(chosen) * triangles.probability(triangle)));
        if (max_component(power) > 0) follow(arriving, hit, power, sequence, photons);
    }

private:
    void follow(Ray ray, Hit hit, glm::vec3 power, Sequence& sequence, std::vector<Photon>& photons) const {
        constexpr int most_bounces = 16;
        const glm::vec3 first_direction = ray.direction;
        bool was_reflected = false;
        for (int bounce = 0; bounce < most_bounces; ++bounce) {
            const Point point = scene_.point_at(ray, hit);
            const Material& material = point.shape->material;
            const Bsdf bsdf(material, scene_.surface_at(hit, point, true), -ray.direction, {point.is_back});
            if (material.is_solid && point.is_back && bounce > 0)
                power *= glm::exp(-material.absorption * hit.distance);
            if (bounce > 0 && max_component(bsdf.lambert()) > 0)
                photons.push_back({point.position, point.face, power, point.rounding});
            if (!material.makes_caustics() && !material.transmits()) return;

            const BsdfSample next = bsdf.sample(sequence.next_pair(), sequence.next());
            const bool is_through = next.kind == BsdfSample::Kind::transmission;
            if (next.kind == BsdfSample::Kind::diffuse || (!is_through && !material.makes_caustics()) ||
                is_through != (glm::dot(next.direction, point.face) < 0))
                return;
            was_reflected = was_reflected || !is_through;
            // Shadow rays carry what passes straight through.
            const bool is_straight = !was_reflected && glm::distance(next.direction, first_direction) < straight_angle;
            power *= next.weight;
            ray = point.ray_toward(next.direction);
            const std::optional<Hit> further = scene_.intersect(ray, true, sequence);
            if (!further || max_component(power) <= 0) return;
            if (is_straight && (point.is_back || !scene_.shape_of(further->instance).material.is_solid)) return;
            hit = *further;
        }
    }

    const Scene& scene_;
    std::vector<std::uint32_t> instances_;
    Distribution by_size_;
    std::map<const Shape*, Distribution> triangles_;
};

}  // namespace

PhotonMap trace_caustics(const Scene& scene, const Lighting& lighting, int count, std::uint32_t seed) {
    std::vector<const LightTree*> trees;
    for (const Lighting::Group& group : lighting.groups)
        if (!group.is_emission() && (lighting.transport == Transport::all || group.is_environment))
            trees.push_back(&group.tree);
    if (trees.empty() || count == 0) return PhotonMap();
    const PhotonTracer tracer(scene);
    if (!tracer.has_work()) return PhotonMap();

    constexpr int chunk = 4096;
    const int chunks_each = std::max(count / chunk / int(trees.size()), 1);
    std::vector<std::vector<Photon>> chunks(chunks_each * trees.size());
    parallel_for(int(chunks.size()), 1, [&](int index, int) {
        for (int i = 0; i < chunk; ++i)
            tracer.emit(*trees[index / chunks_each], Sequence(index * chunk + i, seed), 1 / float(chunks_each * chunk),
                        chunks[index]);
    });
    std::vector<Photon> photons;
    for (const std::vector<Photon>& part : chunks) photons.insert(photons.end(), part.begin(), part.end());
    return PhotonMap(std::move(photons));
}

}  // namespace tintype::trace
