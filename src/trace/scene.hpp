#pragma once

#include "trace/bvh.hpp"
#include "trace/material.hpp"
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

    std::uint32_t traits() const;
};

// A point on a triangle.
struct Hit {
    glm::vec2 weights;  // Of the triangle's second and third corner.
    std::uint32_t instance;
    std::uint32_t triangle;
};

// Sets of shapes, as the bits of Embree's masks. A clear shape lets some light through, by its alpha or by
// transmission.
struct ShapeSet {
    enum : std::uint32_t {
        plain_casters = 1,
        plain_others = 2,
        inside_out_casters = 4,
        sheet_casters = 8,
        sheet_others = 16,
        shadow_catchers = 32,
        // Solids take turns at these bits, so that a ray can leave one out and find another that touches it.
        solid_casters = 0x1FFFU << 6,
        solid_others = 0x1FFFU << 19,

        opaque_casters = plain_casters | inside_out_casters,
        clear_casters = sheet_casters | solid_casters,
        casters = opaque_casters | clear_casters,
        opaque = opaque_casters | plain_others,
        clear = clear_casters | sheet_others | solid_others,
        visible = opaque | clear,
    };
};

// What paths look up at each hit.
template <class Int>
struct IdentityOf {
    Int shape;
    Int traits;
    Int set;     // Its bit in ShapeSet.
    Int medium;  // The index of a solid's inside. Where solids overlap, the highest counts. Air has 0.
};
using Identity = IdentityOf<std::uint32_t>;

template <class Vec3>
struct MediumOf {
    Vec3 iors;        // For red, green and blue.
    Vec3 absorption;  // Per metre.
};

// A triangle in its mesh's own space.
template <class Vec3>
struct TriangleOf {
    std::array<Vec3, 3> corners;
    std::array<Vec3, 3> normals;  // They are 0 if it is flat.
};

// Where an instance is.
template <class Float, class Matrix, class Vec3>
struct PlacementOf {
    Matrix axes;
    Vec3 origin;
    Matrix normal_matrix;
    Float winding;  // -1 if the corners of a front face run clockwise.
};
using Placement = PlacementOf<float, glm::mat3, glm::vec3>;

// The shapes, and what rays find on them.
class Scene {
public:
    // `eye` is where the camera is, if there is one. `lamps` are the positions of the lights.
    Scene(std::vector<Shape> shapes, BvhCache& cache, std::optional<glm::vec3> eye, std::span<const glm::vec3> lamps);

    const Shape& shape(std::size_t index) const { return shapes_[index]; }
    std::uint32_t instance_count() const { return std::uint32_t(instances_.size()); }
    const Shape& shape_of(std::uint32_t instance) const { return shapes_[identities_[instance].shape]; }
    float size() const { return size_; }  // The diagonal of all shapes, in metres.
    const Bvh& bvh() const { return *bvh_; }
    bool has_any(std::uint32_t sets) const { return (sets_in_use_ & sets) != 0; }

    const std::vector<Identity>& identities() const { return identities_; }  // By instance.
    // That of a shape's first instance, or one without a set if it has none.
    const std::vector<Identity>& shape_identities() const { return shape_identities_; }
    const std::vector<MediumOf<glm::vec3>>& media() const { return media_; }
    const std::vector<Surface>& plain_surfaces() const { return plain_surfaces_; }  // By shape, unless it varies.

    std::array<glm::vec3, 3> corners(std::uint32_t instance, std::uint32_t triangle) const;
    const std::vector<Placement>& placements() const { return placements_; }  // By instance.

    TriangleOf<glm::vec3> triangle(const Hit& hit) const {
        const Mesh& mesh = *instances_[hit.instance].mesh;
        const auto [a, b, c] = mesh.triangle(hit.triangle);
        if (mesh.normals.empty()) return {{mesh.positions[a], mesh.positions[b], mesh.positions[c]}, {}};
        return {{mesh.positions[a], mesh.positions[b], mesh.positions[c]},
                {mesh.normals[a], mesh.normals[b], mesh.normals[c]}};
    }

    // The point as a ray sees it. Both normals are on the ray's side.
    struct Side {
        glm::vec3 face;
        glm::vec3 normal;
        bool is_back;
    };
    // Without `has_detail`, normal and bump maps are left out, and the others are not filtered.
    Surface surface_at(const Hit& hit, const Side& point, bool has_detail) const;
    float opacity_at(const Hit& hit) const;
    glm::vec3 emission_at(const Hit& hit, glm::vec3 face) const;  // On the side that `face` points to.
    glm::vec3 baked_light_at(const Hit& hit) const;
    // How many texels of the maps that change its emission lie along a side of the triangle.
    float emission_texels(std::uint32_t instance, std::uint32_t triangle) const;

private:
    class Attributes;

    std::vector<double> add_instances();
    void add_media(std::span<const Bounds> boxes, std::span<const double> volumes);
    void review_closed_shapes(std::span<const Bounds> boxes, glm::vec3 eye, std::span<const glm::vec3> lamps);

    std::vector<Shape> shapes_;
    std::vector<Placement> placements_;
    std::vector<glm::vec4> colors_;  // By instance.
    std::vector<Identity> identities_, shape_identities_;
    std::vector<MediumOf<glm::vec3>> media_{{glm::vec3(1), glm::vec3(0)}};
    std::vector<Surface> plain_surfaces_;
    std::uint32_t sets_in_use_ = 0;
    float size_ = 0;
    std::vector<Bvh::Instance> instances_;
    std::optional<Bvh> bvh_;
};

}  // namespace tintype::trace
