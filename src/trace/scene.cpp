// The queries that follow rays. scene_surfaces.cpp has those that read materials.
#include "trace/scene.hpp"

#include "trace/microfacet.hpp"

namespace tintype::trace {
namespace {

// A clear shape lets some light through, by its alpha or by transmission.
enum Mask : unsigned {
    opaque_casters = 1,
    clear_casters = 2,
    opaque_others = 4,
    clear_others = 8,
    shadow_catchers = 16,
    casters = opaque_casters | clear_casters,
    opaque = opaque_casters | opaque_others,
    clear = clear_casters | clear_others,
};

constexpr int most_layers = 1000;  // That one ray passes.

Mask mask_of(const Shape& shape) {
    if (shape.material.model == Model::shadow_catcher) return shadow_catchers;
    if (shape.alpha_mode != AlphaMode::opaque || shape.may_discard || shape.material.transmits())
        return shape.casts_shadows ? clear_casters : clear_others;
    return shape.casts_shadows ? opaque_casters : opaque_others;
}

// Whether a closed mesh's triangles face inward, which their signed volume shows.
bool is_inside_out(const Mesh& mesh) {
    double volume = 0;
    glm::dvec3 opening(0);
    double area = 0;
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
        const auto [a, b, c] = mesh.triangle(i);
        const glm::dvec3 normal =
            glm::cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
        volume += glm::dot(normal, glm::dvec3(mesh.positions[a]) - mesh.bounds.centre());
        opening += normal;
        area += glm::length(normal);
    }
    return volume < 0 && glm::length(opening) < 1e-3 * area;
}

// Triangles that share an edge both report a ray that meets it.
float just_past(float distance) {
    return distance * (1 + 1e-6F) + 1e-30F;
}

}  // namespace

Scene::Scene(std::vector<Shape> shapes, BvhCache& cache)
    : shapes_(std::move(shapes)), instances_(make_instances()), bvh_(instances_, cache) {}

std::vector<Bvh::Instance> Scene::make_instances() {
    std::vector<Bvh::Instance> instances;
    for (std::uint32_t i = 0; i < shapes_.size(); ++i) {
        const Shape& shape = shapes_[i];
        if (!shape.mesh || shape.mesh->triangle_count() == 0) continue;
        const bool is_inverted = shape.material.is_solid && is_inside_out(*shape.mesh);
        masks_in_use_ |= mask_of(shape);
        const auto add = [&](const glm::dmat4& transform, glm::vec4 color) {
            const bool is_mirrored = glm::determinant(glm::dmat3(transform)) < 0;
            instances.push_back({shape.mesh.get(), glm::mat4x3(transform), mask_of(shape)});
            details_.push_back({i, normal_matrix(transform), color, is_mirrored != is_inverted ? -1.0F : 1.0F});
        };
        if (!shape.copies) add(shape.transform, glm::vec4(1));
        if (!shape.copies) continue;
        for (const InstanceData& copy : *shape.copies) add(shape.transform * glm::dmat4(copy.transform), copy.color);
    }
    return instances;
}

std::array<glm::vec3, 3> Scene::corners(std::uint32_t instance, std::uint32_t triangle) const {
    const auto& [mesh, transform, mask] = instances_[instance];
    const auto [a, b, c] = mesh->triangle(triangle);
    return {transform * glm::vec4(mesh->positions[a], 1), transform * glm::vec4(mesh->positions[b], 1),
            transform * glm::vec4(mesh->positions[c], 1)};
}

glm::vec3 Scene::front_normal(const Hit& hit, const std::array<glm::vec3, 3>& corners) const {
    // In doubles, because the square of a tiny or a huge triangle's area is beyond a float.
    const glm::dvec3 normal = glm::cross(glm::dvec3(corners[1] - corners[0]), glm::dvec3(corners[2] - corners[0]));
    return normal * (details_[hit.instance].winding / std::sqrt(glm::dot(normal, normal) + 1e-300));
}

Point Scene::point_at(const Ray& ray, const Hit& hit) const {
    const Shape& shape = shape_of(hit.instance);
    const std::array<glm::vec3, 3> ends = corners(hit.instance, hit.triangle);
    glm::vec3 face = front_normal(hit, ends);
    if (face == glm::vec3(0)) face = -ray.direction;
    const bool is_back = glm::dot(face, ray.direction) > 0;
    if (is_back) face = -face;

    // Only rounding along the normal counts, so a wide level floor keeps its contact shadows. The point stays on the
    // ray, a little short of the hit, so that it cannot end up behind the next wall of a corner.
    const glm::vec3 extent = glm::max(glm::max(glm::abs(ends[0]), glm::abs(ends[1])), glm::abs(ends[2])) +
                             glm::abs(ray.origin) + glm::abs(instances_[hit.instance].transform[3]);
    const float rounding =
        1e-6F * (glm::dot(glm::abs(face), extent) + hit.distance + max_component(glm::abs(ray.origin)));
    Point point{&shape,       ray.origin + ray.direction * std::max(hit.distance - rounding, 0.0F),
                face,         2 * rounding,
                glm::vec3(0), is_back};

    // Hanika, "Hacking the Shadow Terminator", 2021.
    const Mesh& mesh = *shape.mesh;
    const auto vertices = mesh.triangle(hit.triangle);
    if (mesh.normals.empty() || shape.material.is_flat_shaded ||
        (mesh.normals[vertices[0]] == mesh.normals[vertices[1]] &&
         mesh.normals[vertices[0]] == mesh.normals[vertices[2]]))
        return point;
    const glm::vec3 weights(1 - hit.weights.x - hit.weights.y, hit.weights);
    for (int k = 0; k < 3; ++k) {
        glm::vec3 normal = safe_normalize(details_[hit.instance].normal_matrix * mesh.normals[vertices[k]]);
        if (glm::dot(normal, face) < 0) normal = -normal;
        point.bulge += normal * (weights[k] * std::max(glm::dot(ends[k] - point.position, normal), 0.0F));
    }
    return point;
}

std::optional<Hit> Scene::intersect(Ray ray, bool only_casters, Sequence& sequence) const {
    const unsigned mask = only_casters ? casters : opaque | clear;
    std::optional<Hit> hit = bvh_.intersect(ray, mask);
    if (!hit || (instances_[hit->instance].mask & opaque) != 0) return hit;

    // Stepping past a clear surface must not step past an opaque one in the same plane. Glass that stands on a table
    // touches it, so there the table wins.
    const std::optional<Hit> behind = bvh_.intersect(ray, mask & opaque);
    if (behind) ray.far = behind->distance;
    for (int layer = 0; hit && layer < most_layers; ++layer) {
        const float opacity = opacity_at(*hit);
        if (opacity >= 1 || sequence.next() < opacity) {
            if (!behind || !shape_of(hit->instance).material.transmits()) return hit;
            const Point point = point_at(ray, *hit);
            const float gap = (behind->distance - hit->distance) * -glm::dot(point.face, ray.direction);
            return gap < 3 * point.rounding ? behind : hit;
        }
        ray.near = just_past(hit->distance);
        hit = bvh_.intersect(ray, mask & clear);
    }
    return behind;
}

bool Scene::is_blocked(const Ray& ray) const {
    return bvh_.is_occluded(ray, opaque_casters);
}

glm::vec3 Scene::transmittance(Ray ray, bool ignores_bending) const {
    if (is_blocked(ray)) return glm::vec3(0);
    glm::vec3 passing(1), turn(0);
    if ((masks_in_use_ & clear_casters) == 0) return passing;
    float entered = 0;
    for (int layer = 0; layer < most_layers && max_component(passing) > 0; ++layer) {
        const std::optional<Hit> hit = bvh_.intersect(ray, clear_casters);
        if (!hit) return ignores_bending || glm::length(turn) < straight_angle ? passing : glm::vec3(0);
        ray.near = just_past(hit->distance);
        const Material& material = shape_of(hit->instance).material;
        const float opacity = opacity_at(*hit);
        if (!material.transmits() || opacity == 0) {
            passing *= 1 - opacity;
            continue;
        }
        const Point point = point_at(ray, *hit);
        const Surface s = surface_at(*hit, point, false);
        const float cosine = std::abs(glm::dot(s.normal, ray.direction));
        const bool leaves = material.is_solid && point.is_back;
        const float reflected = material.model == Model::pbr
                                    ? glm::mix(max_component(s.dielectric), s.dielectric.a, schlick_weight(cosine))
                                    : material.reflectivity;
        const glm::vec3 through = leaves ? glm::exp(-material.absorption * (hit->distance - entered))
                                         : s.color * (s.transmission * (1 - s.metallic));
        passing *= glm::mix(glm::vec3(1), through * (1 - reflected), opacity);
        if (!material.is_solid) continue;
        if (square(s.roughness) > straight_angle / 2 && !ignores_bending) break;
        entered = hit->distance;
        // Snell's law in vector form gives the turn, to first order.
        const float change = safe_sqrt(square(material.ior) - 1 + square(cosine)) - cosine;
        turn += (s.normal + ray.direction * cosine) * (leaves ? -change : change);
    }
    return glm::vec3(0);
}

Point Scene::find_fragment(const Shape& shape, glm::vec3 position, glm::vec3 normal, glm::vec3 to_eye,
                           float slack) const {
    Ray ray{position + to_eye * slack, -to_eye, 0, 2 * slack};
    const unsigned mask = opaque | mask_of(shape);
    for (int layer = 0; layer < 4; ++layer) {
        const std::optional<Hit> hit = bvh_.intersect(ray, mask);
        if (!hit) break;
        // In a corner, OpenGL and the ray may disagree on which wall comes first. The ray's is in the open.
        Point point = point_at(ray, *hit);
        const bool is_culled = point.is_back && !point.shape->material.is_double_sided;
        if (!is_culled && (point.shape == &shape || (instances_[hit->instance].mask & opaque) != 0)) {
            if (point.shape == &shape) point.hit = hit;
            point.is_back = point.is_back && point.shape == &shape;
            point.shape = &shape;
            return point;
        }
        ray.near = just_past(hit->distance);
    }
    const glm::vec3 face = glm::dot(normal, to_eye) < 0 ? -normal : normal;
    return {&shape, position + to_eye * (slack / 16), face, 1e-5F * max_component(glm::abs(position))};
}

}  // namespace tintype::trace
