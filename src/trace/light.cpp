#include "trace/light.hpp"

#include <array>

namespace tintype::trace {
namespace {

constexpr double far_away = 1e12;  // Metres. Its square still fits a float.

float fade(const Light& light, glm::vec3 to_light, float squared_distance) {
    return saturate(1 - square(squared_distance * light.inverse_square_range)) *
           square(saturate(glm::dot(light.cone, glm::vec4(to_light, 1))));
}

// 1 - cos of a cone's half angle, without the cancellation.
float cap_height(float squared_sine) {
    return squared_sine / (1 + safe_sqrt(1 - squared_sine));
}

// Arvo, "Stratified Sampling of Spherical Triangles", 1995, in the stable form of Peters, "BRDF Importance Sampling for
// Polygonal Lights", 2021.
class SphericalTriangle {
public:
    SphericalTriangle() = default;
    SphericalTriangle(glm::vec3 a, glm::vec3 b, glm::vec3 c)
        : a_(safe_normalize(a)), b_(safe_normalize(b)), c_(safe_normalize(c)),
          terms_(std::abs(glm::dot(a_, glm::cross(b_, c_))), glm::dot(a_ + b_, c_), 1 + glm::dot(a_, b_)),
          solid_angle_(2 * std::atan2(terms_.x, terms_.y + terms_.z)) {}

    float solid_angle() const { return solid_angle_; }

    glm::vec3 sample(glm::vec2 u) const {
        const float sine = std::sin(u.x * solid_angle_ / 2), cosine = std::cos(u.x * solid_angle_ / 2);
        const glm::vec3 mirror = safe_normalize(a_ * (terms_.x * cosine - terms_.y * sine) + c_ * (terms_.z * sine));
        const glm::vec3 corner = -glm::reflect(a_, mirror);
        const float far_cosine = glm::dot(b_, corner), along = glm::mix(1.0F, far_cosine, u.y);
        const float aside = safe_sqrt((1 - square(along)) / std::max(1 - square(far_cosine), 1e-12F));
        return safe_normalize(b_ * (along - aside * far_cosine) + corner * aside);
    }

private:
    glm::vec3 a_{0}, b_{0}, c_{0}, terms_{0};
    float solid_angle_ = 0;
};

// A flat light as a point sees it. From nearby its directions are sampled evenly, and from afar its area, which is
// cheaper and then as good.
struct FlatView {
    std::array<SphericalTriangle, 2> halves{};
    float solid_angle = 0;  // 0 from afar.

    FlatView(const Light& light, glm::vec3 from) {
        const glm::vec3 a = light.position - from, b = a + light.edge1, c = a + light.edge2, middle = b + c;
        if (glm::dot(middle, middle) > 8 * (glm::dot(light.edge1, light.edge1) + glm::dot(light.edge2, light.edge2)))
            return;
        halves[0] = {a, b, c};
        if (light.kind == Light::Kind::rectangle) halves[1] = {c, b, b + light.edge2};
        if (const float sum = halves[0].solid_angle() + halves[1].solid_angle(); sum > 0.01F) solid_angle = sum;
    }

    glm::vec3 sample(glm::vec2 u) const {
        const float first = halves[0].solid_angle() / solid_angle;
        return u.x < first ? halves[0].sample({u.x / first, u.y})
                           : halves[1].sample({(u.x - first) / (1 - first), u.y});
    }
};

float area_pdf(const Light& light, glm::vec3 direction, float distance) {
    const float projected_area = std::abs(glm::dot(glm::cross(light.edge1, light.edge2), direction));
    return (light.kind == Light::Kind::triangle ? 2 : 1) * square(distance) / std::max(projected_area, 1e-36F);
}

// Where a ray meets the plane of a flat light: Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection",
// 1997.
LightSample meet_plane(const Light& light, glm::vec3 from, glm::vec3 direction) {
    const glm::vec3 offset = from - light.position, p = glm::cross(direction, light.edge2),
                    q = glm::cross(offset, light.edge1);
    const glm::vec3 solution =
        glm::vec3(glm::dot(offset, p), glm::dot(direction, q), glm::dot(light.edge2, q)) / glm::dot(light.edge1, p);
    return {direction, solution.z, light.strength, 0, solution};
}

LightSample sample_flat(const Light& light, glm::vec3 from, glm::vec2 u) {
    if (light.kind == Light::Kind::rectangle &&
        glm::dot(glm::cross(light.edge1, light.edge2), from - light.position) <= 0)
        return {};
    LightSample sample;
    if (const FlatView view(light, from); view.solid_angle > 0) {
        sample = meet_plane(light, from, view.sample(u));
        sample.pdf = 1 / view.solid_angle;
    } else {
        sample.point = light.kind == Light::Kind::triangle ? point_in_triangle(u) : u;
        const glm::vec3 offset = light.position - from + light.edge1 * sample.point.x + light.edge2 * sample.point.y;
        sample.distance = glm::length(offset);
        sample.direction = offset / sample.distance;
        sample.pdf = area_pdf(light, sample.direction, sample.distance);
    }
    sample.light = light.strength / sample.pdf;
    return sample.distance > 0 && sample.distance < infinity ? sample : LightSample{};
}

}  // namespace

Light Light::of(const tintype::Light& light, glm::dvec3 origin) {
    const Emitter emitter = light.emitter();
    Light made{.strength = light.radiance(),
               .cone = light.cone(),
               .inverse_square_range = float(emitter.inverse_square_range()),
               .casts_shadows = light.shadow != ShadowKind::none};
    if (const auto* area = std::get_if<AreaLight>(&light.type)) {
        const glm::dmat2x3 edges = area->edges();
        made.kind = Kind::rectangle;
        made.position = area->position - origin - (edges[0] + edges[1]) / 2.0;
        made.edge1 = edges[0];
        made.edge2 = edges[1];
        made.strength *= pi / float(area->size.x * area->size.y);
    } else if (emitter.position) {
        made.position = *emitter.position - origin;
        made.radius = float(emitter.size / 2);
    } else {
        made.position = -*emitter.direction * far_away;
        made.radius = float(std::sin(glm::radians(emitter.size / 2)) * far_away);
        made.strength *= float(far_away * far_away);
    }
    return made;
}

bool Light::is_distant() const {
    return glm::length(position) > far_away / 2;
}

float Light::flat_pdf(glm::vec3 from, glm::vec3 point) const {
    const FlatView view(*this, from);
    return view.solid_angle > 0 ? 1 / view.solid_angle
                                : area_pdf(*this, safe_normalize(point - from), glm::distance(point, from));
}

LightSample Light::sample(glm::vec3 from, glm::vec2 u) const {
    if (kind != Kind::sphere) return sample_flat(*this, from, u);
    const glm::vec3 offset = position - from;
    const float squared = std::max(glm::dot(offset, offset), 1e-30F), distance = std::sqrt(squared);
    const glm::vec3 toward = offset / distance;
    // Within its own sphere, it lights as a point does.
    const glm::vec3 light = strength * (pi * fade(*this, toward, squared) / squared);
    const float squared_sine = square(radius / distance);
    if (squared_sine < 1e-14F || squared_sine >= 1) return {toward, distance, light, 0};

    const float height = cap_height(squared_sine), drop = u.x * height, off_axis = drop * (2 - drop);
    return {basis_around(toward) * around_z(std::sqrt(off_axis), 1 - drop, u.y),
            distance * (1 - drop - safe_sqrt(squared_sine - off_axis)), light * (2 * height / squared_sine),
            1 / (2 * pi * height)};
}

std::optional<LightSample> Light::intersect(const Ray& ray) const {
    if (kind == Kind::rectangle) {
        const LightSample met = meet_plane(*this, ray.origin, ray.direction);
        const bool is_hit =
            met.distance > 0 && met.distance < ray.far && met.point == glm::clamp(met.point, 0.0F, 1.0F);
        return is_hit && glm::dot(glm::cross(edge1, edge2), ray.direction) < 0 ? std::optional(met) : std::nullopt;
    }
    const glm::vec3 offset = position - ray.origin;
    const float squared = glm::dot(offset, offset), distance = std::sqrt(squared),
                squared_sine = square(radius) / squared;
    if (!(squared_sine >= 1e-14F) || squared_sine >= 1) return std::nullopt;
    const glm::vec3 toward = offset / distance, aside = glm::cross(toward, ray.direction);
    const float cosine = glm::dot(toward, ray.direction), inside = squared_sine - glm::dot(aside, aside);
    if (cosine <= 0 || inside < 0) return std::nullopt;
    const float reached = distance * (cosine - std::sqrt(inside));
    if (reached >= ray.far) return std::nullopt;
    return LightSample{ray.direction, reached, strength * (fade(*this, toward, squared) / square(radius)),
                       1 / (2 * pi * cap_height(squared_sine))};
}

}  // namespace tintype::trace
