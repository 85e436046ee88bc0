#if defined(TINTYPE_WIDE_PHOTONS) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_PHOTONS
#undef TINTYPE_WIDE_PHOTONS
#else
#define TINTYPE_WIDE_PHOTONS
#endif

#include "base/parallel.hpp"
#include "trace/distribution.hpp"
#include "trace/wide/paths.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

// Photons start on the glass or the mirror, so none is spent on missing it.
class PhotonTracer {
public:
    explicit PhotonTracer(const LitShapes& shapes) : shapes_(shapes), scene_(shapes.scene) {
        std::vector<double> weights;
        Source source{};
        for (std::uint32_t instance = 0; instance < scene_.instance_count(); ++instance) {
            const Identity& identity = scene_.identities()[instance];
            if ((identity.set & ShapeSet::casters) == 0 || (identity.traits & Trait::makes_caustics) == 0) continue;
            if (sources_.empty() || scene_.identities()[source.instance].shape != identity.shape) {
                std::vector<double> areas(scene_.shape_of(instance).mesh->triangle_count());
                for (std::uint32_t i = 0; i < areas.size(); ++i) areas[i] = area_of(instance, i);
                source = {instance, triangles_.size(), areas.size(), append_distribution(triangles_, areas)};
            }
            source.instance = instance;
            sources_.push_back(source);
            weights.push_back(std::sqrt(source.area));  // A window must not starve a wine glass.
        }
        has_work_ = append_distribution(by_size_, weights) > 0;
    }

    bool has_work() const { return has_work_; }

    void emit(const LightTree& tree, const Sequence& sequence, float share, std::vector<Photon>& photons) const {
        const Mask all = every_lane(true);
        Vec2 u = sequence.pair(for_position);
        const Choice source = choose_from(by_size_, 0, std::uint32_t(sources_.size()), u.x);
        Hits hits{};
        std::array<Vec3, 3> corners{};
        Float area = 0;
        for (const int lane : LanesOf(all)) {
            const Source& one = sources_[get_lane<std::uint32_t>(source.index, lane)];
            const std::span starts(&triangles_[one.first], one.count + 1);
            const auto x = get_lane<float>(u.x, lane);
            const auto triangle = std::uint32_t(std::ranges::upper_bound(starts, x) - starts.begin() - 1);
            const float probability = starts[triangle + 1] - starts[triangle];
            set_lane(u.x, lane, (x - starts[triangle]) / probability);
            set_lane(hits.instance, lane, one.instance);
            set_lane(hits.triangle, lane, triangle);
            set_lane(hits.identity, lane, scene_.identities()[one.instance]);
            set_lane(corners, lane, scene_.corners(one.instance, triangle));
            set_lane(area, lane, float(area_of(one.instance, triangle)) / probability);
        }
        hits.weights = point_in_triangle(u);
        const Vec3 position =
            corners[0] + (corners[1] - corners[0]) * hits.weights.x + (corners[2] - corners[0]) * hits.weights.y;

        u = sequence.pair(for_lights);
        const LightChoice choice = choose_light(tree, position, all3(0), all, u.x);
        const auto light = look_up<Lights>(tree.lights, choice.index, all);
        const LightSample sample = sample_light(tree.kind, light, position, u);
        const Mask active =
            (choice.probability > 0) & has(light.flags, Light::casts_shadows) & is_positive(sample.light);
        if (!any(active)) return;
        Points points = points_at(scene_, position, -sample.direction, hits, active);
        points.identity.traits = points.identity.traits | Trait::receives_shadows;
        points.bulge = all3(0);
        const Vec3 passing =
            visibility(scene_, points, Media{}, sample.direction, reach_of(tree.kind, light, sample), active, false);
        const Float weight = opacity_at(scene_, hits, active) * dot(points.face, sample.direction) * area * share /
                             (choice.probability * source.probability);
        follow({position, 0, -sample.direction, 0, 0}, hits, only(active, sample.light * passing * weight), sequence,
               photons);
    }

private:
    struct Source {
        std::uint32_t instance;
        std::size_t first, count;  // Its triangles' distribution.
        double area;
    };

    double area_of(std::uint32_t instance, std::uint32_t triangle) const {
        const auto [a, b, c] = scene_.corners(instance, triangle);
        return glm::length(glm::cross(glm::dvec3(b - a), glm::dvec3(c - a))) / 2;
    }

    void follow(Rays rays, Hits hits, Vec3 power, const Sequence& first, std::vector<Photon>& photons) const {
        constexpr int most_bounces = 16;
        const Vec3 first_direction = rays.direction;
        Mask active = is_positive(power), was_reflected = every_lane(false), is_under_coat = was_reflected;
        Media media{};
        Float ior_ratio = 1, choice = first.pair(for_choices).x;
        for (int bounce = 0; bounce < most_bounces && any(active); ++bounce) {
            const Sequence sequence = first.for_bounce(bounce);
            Points points = points_at(scene_, rays.origin, rays.direction, hits, active);
            points.rounding *= select(is_under_coat, Float(rounding_under_coat), Float(1));
            const Surfaces s = surfaces_at(scene_, hits, points, active, every_lane(true));
            const Crossing crossing = cross_surface(scene_, points, media, 1, ShapeSet::casters, active, sequence);
            const Vertices at{points, crossing, make_bsdf(shapes_, points, crossing, s, -rays.direction, 0, active)};
            // See media.hpp for the square.
            const PhotonOf<Float, Vec3> landed{points.position, points.face, power / square(max(ior_ratio, 1)),
                                               points.rounding, 0};
            for (const int lane :
                 LanesOf(active & every_lane(bounce > 0) & is_positive(at.bsdf.lambert()) & is_finite(power)))
                photons.push_back(get_lane<Photon>(landed, lane));

            const BsdfSample next = at.bsdf.sample(sequence.pair(for_direction), choice);
            active &= ~next.is_diffuse & (next.is_through | points.has_trait(Trait::makes_caustics)) &
                      ~(next.is_through ^ (dot(next.direction, points.face) < 0));
            was_reflected |= ~next.is_through;
            is_under_coat = next.is_through & crossing.is_contact;
            const Mask crosses = next.is_through & crossing.is_solid;
            assign(media, crosses, crossing.beyond);
            assign(ior_ratio, crosses, ior_ratio * crossing.closed_ratio());
            power *= select(crosses, next.weight * crossing.tint, next.weight);
            rays = at.rays_toward(normalize(next.direction), next.is_through, ShapeSet::casters);
            hits = first_surface(scene_, rays, active & is_positive(power), sequence);
            power *= media.transmittance(scene_, hits.distance, hits.found());
            const Mask is_carried =
                ~was_reflected & is_carried_by_shadow_rays(length(rays.direction - first_direction), 1 / ior_ratio);
            active &= hits.found() & ~(is_carried & (points.is_back | ~has(hits.identity.traits, Trait::is_solid)));
        }
    }

    const LitShapes& shapes_;
    const Scene& scene_;
    std::vector<Source> sources_;
    std::vector<float> by_size_, triangles_;
    bool has_work_ = false;
};

inline std::vector<Photon> follow_photons(const LitShapes& shapes) {
    std::vector<const LightTree*> trees;
    for (const Lighting::Group& group : shapes.lighting.groups)
        if (!group.is_emission() && (shapes.lighting.transport == Transport::all || group.is_environment))
            trees.push_back(&group.tree);
    if (trees.empty()) return {};
    const PhotonTracer tracer(shapes);
    if (!tracer.has_work()) return {};

    constexpr int chunk = 4096;
    const int chunks_each = std::max(shapes.settings.photons / chunk / int(trees.size()), 1);
    std::vector<std::vector<Photon>> chunks(chunks_each * trees.size());
    parallel_for(int(chunks.size()), 1, [&](int index, int) HWY_ATTR {
        for (int i = 0; i < chunk; i += lanes)
            tracer.emit(*trees[index / chunks_each],
                        Sequence(lane_numbers() + (index * chunk + i), shapes.settings.seed),
                        1 / float(chunks_each * chunk), chunks[index]);
    });
    std::vector<Photon> photons;
    for (const std::vector<Photon>& part : chunks) photons.insert(photons.end(), part.begin(), part.end());
    return photons;
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
