// What is prepared for rays. scene_surfaces.cpp has the queries that read materials.
#include "trace/scene.hpp"

#include "base/vectors.hpp"
#include "trace/enclosure.hpp"

namespace tintype::trace {
namespace {

std::uint32_t set_of(const Shape& shape) {
    if (shape.material.model == Model::shadow_catcher) return ShapeSet::shadow_catchers;
    if ((shape.traits() & (Trait::has_holes | Trait::transmits)) != 0)
        return shape.casts_shadows ? ShapeSet::sheet_casters : ShapeSet::sheet_others;
    return shape.casts_shadows ? ShapeSet::plain_casters : ShapeSet::plain_others;
}

bool holds(const Bounds& box, glm::dvec3 point) {
    return !box.intersection({point, point}).empty();
}

}  // namespace

std::uint32_t Shape::traits() const {
    std::uint32_t traits = material.traits();
    if (views || copies || (mesh && !mesh->colors.empty())) traits |= Trait::varies;
    if (views && material.model != Model::unlit) traits |= Trait::emits;
    if (alpha_mode != AlphaMode::opaque || may_discard) traits |= Trait::has_holes;
    if (lightmap) traits |= Trait::has_lightmap;
    if (receives_shadows) traits |= Trait::receives_shadows;
    return traits;
}

Scene::Scene(std::vector<Shape> shapes, BvhCache& cache, std::optional<glm::vec3> eye, std::span<const glm::vec3> lamps)
    : shapes_(std::move(shapes)) {
    const std::vector<double> volumes = add_instances();
    const std::vector<Bounds> boxes = vector_of(instances_, [](const Bvh::Instance& one) {
        return one.mesh->bounds.transformed_by(glm::dmat4(one.transform));
    });
    Bounds all;
    for (const Bounds& box : boxes) all.add(box);
    size_ = float(all.diagonal());
    add_media(boxes, volumes);
    if (eye) review_closed_shapes(boxes, *eye, lamps);
    for (std::uint32_t i = instance_count(); i-- > 0;) {
        sets_in_use_ |= instances_[i].mask = identities_[i].set;
        shape_identities_[identities_[i].shape] = identities_[i];
    }
    bvh_.emplace(instances_, cache);
}

// Returns the volume of each that is a closed solid.
std::vector<double> Scene::add_instances() {
    std::vector<double> volumes;
    for (Shape& shape : shapes_) {
        Identity identity{std::uint32_t(shape_identities_.size()), shape.traits(), 0, 0};
        shape_identities_.push_back(identity);
        plain_surfaces_.push_back(shape.material.factors);
        if (!shape.mesh || shape.mesh->triangle_count() == 0) continue;
        const bool has_volume = shape.material.is_solid || shape.material.scattering_thickness > 0;
        const std::optional<double> volume = has_volume ? enclosed_volume(*shape.mesh) : std::nullopt;
        if (volume) shape.material.scattering_thickness /= 2;  // Light crosses it twice.
        if (volume && shape.material.is_solid) identity.traits |= Trait::is_closed;
        if (shape.material.transmits() && !shape.material.is_solid) identity.traits |= Trait::may_touch;
        identity.set = set_of(shape);
        const auto add = [&](const glm::dmat4& transform, glm::vec4 color) {
            const double scale = glm::determinant(glm::dmat3(transform));
            const bool is_inverted = shape.material.is_solid && volume.value_or(0) < 0;
            instances_.push_back({shape.mesh.get(), glm::mat4x3(transform), 0});
            placements_.push_back({glm::mat3(transform), transform[3], normal_matrix(transform),
                                   (scale < 0) != is_inverted ? -1.0F : 1.0F});
            colors_.push_back(color);
            identities_.push_back(identity);
            volumes.push_back(std::abs(scale * volume.value_or(0)));
        };
        if (!shape.copies) add(shape.transform, glm::vec4(1));
        if (!shape.copies) continue;
        for (const InstanceData& copy : *shape.copies) add(shape.transform * glm::dmat4(copy.transform), copy.color);
    }
    return volumes;
}

// Each solid gets a priority, as in Schmidt and Budge, "Simple Nested Dielectrics in Ray Traced Images", 2002. The
// smaller one wins, which is right for whatever lies wholly within another.
void Scene::add_media(std::span<const Bounds> boxes, std::span<const double> volumes) {
    std::vector<std::uint32_t> solids;
    for (std::uint32_t i = 0; i < instance_count(); ++i)
        if ((identities_[i].traits & Trait::is_solid) != 0) solids.push_back(i);
    std::ranges::stable_sort(solids, std::greater(), [&](std::uint32_t i) { return volumes[i]; });
    constexpr std::size_t most_pairs = 10'000'000;  // Beyond that, all are taken to touch something.
    for (const std::uint32_t i : solids) {
        const Shape& shape = shape_of(i);
        Identity& identity = identities_[i];
        const std::uint32_t bits = shape.casts_shadows ? ShapeSet::solid_casters : ShapeSet::solid_others;
        identity.set = 1U << (std::countr_zero(bits) + media_.size() % std::popcount(bits));
        identity.medium = std::uint32_t(media_.size());
        media_.push_back(
            {shape.material.dispersed_iors.value_or(glm::vec3(shape.material.factors.ior)), shape.material.absorption});
        const Bounds reach = boxes[i].padded(1e-4 * (glm::length(boxes[i].centre()) + boxes[i].diagonal()));
        const auto is_near = [&](const Bounds& box) { return &box != &boxes[i] && !box.intersection(reach).empty(); };
        if (solids.size() * boxes.size() > most_pairs || std::ranges::any_of(boxes, is_near))
            identity.traits |= Trait::may_touch;
    }
}

// Closed, opaque meshes that the camera is outside of.
//
// One that glows does so only outward, so no sample is spent on its inside. Of one that faces inward, OpenGL culls the
// near side, and shows the inside of the far one. With a lamp in it, that is a room. Otherwise it is a mesh that is
// inside out, and it must not shut out its own light.
void Scene::review_closed_shapes(std::span<const Bounds> boxes, glm::vec3 eye, std::span<const glm::vec3> lamps) {
    std::vector<glm::dvec3> lit(lamps.begin(), lamps.end());
    for (std::uint32_t i = 0; i < instance_count(); ++i)
        if ((identities_[i].traits & Trait::emits) != 0) lit.push_back(boxes[i].centre());
    double volume = 0;
    for (std::uint32_t i = 0; i < instance_count(); ++i) {
        Identity& identity = identities_[i];
        const bool is_double_sided = (identity.traits & Trait::is_double_sided) != 0;
        if (identity.set != ShapeSet::plain_casters || (is_double_sided && (identity.traits & Trait::emits) == 0))
            continue;
        if (i == 0 || identities_[i - 1].shape != identity.shape)
            volume = enclosed_volume(*instances_[i].mesh).value_or(0);
        if (holds(boxes[i], eye)) continue;
        if (volume > 0) identity.traits &= ~std::uint32_t{Trait::is_double_sided};
        if (volume < 0 && !is_double_sided && std::ranges::none_of(lit, std::bind_front(holds, boxes[i])))
            identity.set = ShapeSet::inside_out_casters;
    }
}

std::array<glm::vec3, 3> Scene::corners(std::uint32_t instance, std::uint32_t triangle) const {
    const auto& [mesh, transform, mask] = instances_[instance];
    const auto [a, b, c] = mesh->triangle(triangle);
    return {transform * glm::vec4(mesh->positions[a], 1), transform * glm::vec4(mesh->positions[b], 1),
            transform * glm::vec4(mesh->positions[c], 1)};
}

}  // namespace tintype::trace
