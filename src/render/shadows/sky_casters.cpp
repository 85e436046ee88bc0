#include "render/shadows/sky_casters.hpp"

#include "world/mesh/simplify.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

double longest_axis(const glm::dmat4& transform) {
    return std::max({glm::length(transform[0]), glm::length(transform[1]), glm::length(transform[2])});
}

double largest_scale(const MeshInstance& instance) {
    if (!instance.copies) return longest_axis(instance.transform);
    double largest = 0;
    for (const InstanceData& copy : *instance.copies)
        largest = std::max(largest, longest_axis(instance.transform * glm::dmat4(copy.transform)));
    return largest;
}

GeometryPtr coarse_geometry(const MeshInstance& instance, double tolerance, MeshCache& meshes) {
    // A power of two, so that copies of nearly one size share the work.
    const int exponent = std::ilogb(tolerance / largest_scale(instance) + 1e-300);
    return with_instances(meshes.get(fmt::format("{} coarse {}", instance.mesh->key, exponent),
                                     [&] {
                                         const auto corners =
                                             simplified_indices(*instance.mesh, std::ldexp(1.0, exponent));
                                         gl::Geometry geometry = *meshes.get(*instance.mesh);
                                         geometry.indices = gl::Buffer::of(corners);
                                         geometry.count = int(corners.size());
                                         return geometry;
                                     }),
                          instance);
}

}  // namespace

SkyCasters::SkyCasters(MeshCache& meshes, const RenderScene& render_scene, double tolerance) {
    constexpr double few_corners = 600;
    for (const Drawable* drawable : render_scene.select(&Drawable::casts_shadows)) {
        Caster& caster = casters_.emplace_back(Caster{drawable, nullptr});
        if (drawable->is_plain_opaque_mesh && drawable->index_count > few_corners)
            caster.proxy = coarse_geometry(drawable->instance, tolerance, meshes);
    }
}

double SkyCasters::index_count() const {
    double corners = 0;
    for (const Caster& caster : casters_)
        corners += caster.proxy ? double(caster.proxy->count) * caster.proxy->instances : caster.drawable->index_count;
    return corners;
}

void SkyCasters::draw(RenderContext& gpu, const View& view, const gl::Target& target, const Drawable* left_out) const {
    gpu.device().clear(target, {.color = glm::vec4(0), .depth = view.farthest_depth()});
    Pass pass{.output = Output::blocker,
              .view = view,
              .target = target,
              .depth = view.depth_test(true),
              .cull = gl::Cull::none};
    for (const Caster& caster : casters_) {
        pass.proxy = caster.proxy.get();
        if (caster.drawable != left_out && (caster.drawable->is_unbounded || view.may_see(caster.drawable->bounds)))
            caster.drawable->draw(gpu, pass);
    }
}

}  // namespace tintype
