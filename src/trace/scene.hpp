#pragma once

#include "trace/bvh.hpp"
#include "trace/material.hpp"
#include "trace/sequence.hpp"
#include "trace/surface_views.hpp"
#include "world/snapshot.hpp"

namespace tintype::trace {

// One drawable, as rays meet it. Positions are in render space.
struct Shape {
    MeshPtr mesh{};  // Null if it has no triangles.
    glm::dmat4 transform{1};
    std::shared_ptr<const std::vector<InstanceData>> copies{};
    Material material{};
    AlphaMode alpha_mode = AlphaMode::opaque;       // Never automatic.
    Projection projection = Projection::automatic;  // That stands for the mesh's own coordinates.
    int thinnest_axis = 1;
    bool is_round_sprite = false;
    Map lightmap{};  // The object's.
    std::shared_ptr<const SurfaceViews> views{};
    bool may_discard = false;  // Then its views show where it has holes.
    bool casts_shadows = true;
    bool receives_shadows = true;
};

// Where a ray has met a surface.
struct Point {
    const Shape* shape;
    glm::vec3 position;
    glm::vec3 face;      // The triangle's normal, on the side from which the ray came.
    float rounding;      // How far from the triangle's plane a point must be to lie surely on one side, in metres.
    glm::vec3 bulge{0};  // From the flat triangle to the smooth surface that its normals describe.
    bool is_back = false;
    std::optional<Hit> hit{};  // Only for a fragment that a ray has found again.

    Ray ray_toward(glm::vec3 direction) const {
        return {position + face * (glm::dot(direction, face) < 0 ? -2 * rounding : rounding), direction};
    }
};

// Light that glass turns by less than this many radians, as a window does, is taken to pass straight through. Shadow
// rays then carry it. Paths and photons carry the rest.
constexpr float straight_angle = 0.01F;

// The shapes, with the queries that the integrator makes of them.
class Scene {
public:
    Scene(std::vector<Shape> shapes, BvhCache& cache);

    const Shape& shape(std::size_t index) const { return shapes_[index]; }
    std::uint32_t instance_count() const { return std::uint32_t(instances_.size()); }
    const Shape& shape_of(std::uint32_t instance) const { return shapes_[details_[instance].shape]; }
    std::array<glm::vec3, 3> corners(std::uint32_t instance, std::uint32_t triangle) const;

    // The first surface that stops the ray. A translucent one does so by chance.
    std::optional<Hit> intersect(Ray ray, bool only_casters, Sequence& sequence) const;

    // The share of light that gets from the ray's end to its origin. With `ignores_bending`, all glass is like a
    // window.
    glm::vec3 transmittance(Ray ray, bool ignores_bending) const;

    bool is_blocked(const Ray& ray) const;  // By something opaque.

    // The exact point of a fragment that OpenGL has drawn, within `slack` metres along the view ray. If there is none,
    // as on a line or at a silhouette, it is made from the arguments.
    Point find_fragment(const Shape& shape, glm::vec3 position, glm::vec3 normal, glm::vec3 to_eye, float slack) const;

    Point point_at(const Ray& ray, const Hit& hit) const;
    // Without `has_detail`, normal and bump maps are left out.
    Surface surface_at(const Hit& hit, const Point& point, bool has_detail) const;
    float opacity_at(const Hit& hit) const;
    glm::vec3 emission_at(const Hit& hit, glm::vec3 face) const;
    glm::vec3 baked_light_at(const Hit& hit) const;

private:
    struct Details {
        std::uint32_t shape;
        glm::mat3 normal_matrix;
        glm::vec4 color;
        float winding;  // -1 if the corners of a front face run clockwise.
    };
    class Attributes;

    std::vector<Bvh::Instance> make_instances();
    glm::vec3 front_normal(const Hit& hit, const std::array<glm::vec3, 3>& corners) const;

    std::vector<Shape> shapes_;
    std::vector<Details> details_;
    unsigned masks_in_use_ = 0;
    std::vector<Bvh::Instance> instances_;
    Bvh bvh_;
};

}  // namespace tintype::trace
