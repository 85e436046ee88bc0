#include "trace/light.hpp"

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

float Light::flat_pdf(glm::vec3 direction, float distance) const {
    const float projected_area = std::abs(glm::dot(glm::cross(edge1, edge2), direction));
    return (kind == Kind::triangle ? 2 : 1) * square(distance) / std::max(projected_area, 1e-36F);
}

LightSample Light::sample(glm::vec3 from, glm::vec2 u) const {
    const glm::vec3 offset = position - from + edge1 * u.x + edge2 * u.y;
    const float squared = std::max(glm::dot(offset, offset), 1e-30F), distance = std::sqrt(squared);
    const glm::vec3 toward = offset / distance;
    if (kind != Kind::sphere) {
        if (kind == Kind::rectangle && glm::dot(glm::cross(edge1, edge2), toward) >= 0) return {};
        const float pdf = flat_pdf(toward, distance);
        return {toward, distance, strength / pdf, pdf};
    }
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
    const glm::vec3 offset = position - ray.origin;
    if (kind == Kind::rectangle) {
        const glm::vec3 normal = glm::normalize(glm::cross(edge1, edge2));
        const float approach = glm::dot(normal, ray.direction), distance = glm::dot(normal, offset) / approach;
        if (!(approach < 0 && distance > 0 && distance < ray.far)) return std::nullopt;
        const glm::vec3 inside = ray.direction * distance - offset;
        const glm::vec2 u(glm::dot(inside, edge1) / glm::dot(edge1, edge1),
                          glm::dot(inside, edge2) / glm::dot(edge2, edge2));
        if (u != glm::clamp(u, 0.0F, 1.0F)) return std::nullopt;
        return LightSample{ray.direction, distance, strength, flat_pdf(ray.direction, distance)};
    }
    const float squared = glm::dot(offset, offset), distance = std::sqrt(squared),
                squared_sine = square(radius) / squared;
    if (!(squared_sine >= 1e-14F && squared_sine < 1)) return std::nullopt;
    const glm::vec3 toward = offset / distance, aside = glm::cross(toward, ray.direction);
    const float cosine = glm::dot(toward, ray.direction), inside = squared_sine - glm::dot(aside, aside);
    if (cosine <= 0 || inside < 0) return std::nullopt;
    const float reached = distance * (cosine - std::sqrt(inside));
    if (reached >= ray.far) return std::nullopt;
    return LightSample{ray.direction, reached, strength * (fade(*this, toward, squared) / square(radius)),
                       1 / (2 * pi * cap_height(squared_sine))};
}

}  // namespace tintype::trace
