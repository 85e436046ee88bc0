#include "render/shadows/sky_casters.hpp"

#include "world/coarse_mesh.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

double longest_axis(const glm::dmat4& transform) {
    return std::max({glm::length(transform[0]), glm::length(transform[1]), glm::length(transform[2])});
}

double largest_scale(const Part& part) {
    if (!part.instances) return longest_axis(part.transform);
    double largest = 0;
    for (const Instance& instance : *part.instances)
        largest = std::max(largest, longest_axis(part.transform * glm::dmat4(instance.transform)));
    return largest;
}

GeometryPtr coarse_geometry(const Part& part, double tolerance, MeshStore& meshes) {
    // A power of two, so that copies of nearly one size share the work.
    const int exponent = std::ilogb(tolerance / largest_scale(part) + 1e-300);
    return with_instances(meshes.get(fmt::format("{} coarse {}", part.mesh->key, exponent),
                                     [&] {
                                         const auto corners = coarse_triangles(*part.mesh, std::ldexp(1.0, exponent));
                                         gl::Geometry geometry = *meshes.get(*part.mesh);
                                         geometry.indices = gl::Buffer::of(corners);
                                         geometry.count = int(corners.size());
                                         return geometry;
                                     }),
                          part);
}

}  // namespace

SkyCasters::SkyCasters(Workshop& workshop, const Stage& stage, double tolerance) {
    constexpr double few_corners = 600;
    for (const Drawable* drawable : stage.select(&Drawable::casts_shadows)) {
        Caster& caster = casters_.emplace_back(Caster{drawable, nullptr});
        if (drawable->keeps_its_shape && drawable->corner_count > few_corners)
            caster.stand_in = coarse_geometry(drawable->part, tolerance, workshop.stores.meshes);
    }
}

double SkyCasters::corner_count() const {
    double corners = 0;
    for (const Caster& caster : casters_)
        corners += caster.stand_in ? double(caster.stand_in->count) * caster.stand_in->instances
                                   : caster.drawable->corner_count;
    return corners;
}

void SkyCasters::draw(Workshop& workshop, const View& view, const gl::Target& target, const Drawable* left_out) const {
    workshop.device().clear(target, {.color = glm::vec4(0), .depth = view.farthest_depth()});
    Pass pass{.output = Output::blocker,
              .view = view,
              .target = target,
              .depth = view.depth_test(true),
              .cull = gl::Cull::none};
    for (const Caster& caster : casters_) {
        pass.stand_in = caster.stand_in.get();
        if (caster.drawable != left_out && (caster.drawable->may_stray || view.may_see(caster.drawable->bounds)))
            caster.drawable->draw(workshop, pass);
    }
}

}  // namespace tintype
