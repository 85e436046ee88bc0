#include "render/shadows/sky_coverage.hpp"

#include "world/mesh/scatter.hpp"

namespace tintype {
namespace {

SkyCoverage::Ball ball_around(const Bounds& box) {
    return {box.centre(), std::max(0.52 * box.diagonal(), 1e-30)};
}

// Around the casters that are small beside the whole, and among those the largest in the image.
Bounds foreground_of(const RenderScene& render_scene, const ViewSettings& camera, double whole_size) {
    const View view(camera, render_scene.globals);
    const Drawables small = render_scene.select([&](const Drawable& drawable) {
        return drawable.casts_shadows && drawable.bounds.diagonal() < whole_size / 8 && view.may_see(drawable.bounds);
    });
    const auto apparent_size = [&](const Drawable* drawable) {
        const double away = glm::distance(drawable->bounds.centre(), camera.viewpoint.position());
        const double size = drawable->bounds.diagonal();
        return size / (camera.viewpoint.orthographic ? 1 : std::max(away, size + 1e-300));
    };
    double least = (camera.viewpoint.high.y - camera.viewpoint.low.y) / 50;
    for (const Drawable* drawable : small) least = std::max(least, apparent_size(drawable) / 4);
    Bounds box;
    for (const Drawable* drawable : small)
        if (apparent_size(drawable) >= least) box.add(drawable->bounds.padded(drawable->bounds.diagonal() / 2));
    return box;
}

std::optional<SkyCoverage::Floor> flat_floor(const RenderScene& render_scene) {
    const Drawable* floor = floor_of(render_scene);
    if (floor == nullptr || !floor->casts_shadows || !floor->is_plain_opaque_mesh) return std::nullopt;
    const MeshInstance& instance = floor->instance;
    const glm::dvec3 size = instance.mesh->bounds.size();
    const int thin = thinnest_axis(instance), x = (thin + 1) % 3, y = (thin + 2) % 3;
    const glm::dmat4 from_square(instance.transform[x] * (size[x] / 2), instance.transform[y] * (size[y] / 2),
                                 instance.transform[thin],
                                 instance.transform * glm::dvec4(instance.mesh->bounds.centre(), 1));
    const double faces = size[thin] > 0 ? 2 : 1;
    const bool is_rectangle = surface_area(*instance.mesh, glm::dmat4(1)) >=
                              0.999 * (faces * size[x] * size[y] + 2 * size[thin] * (size[x] + size[y]));
    const bool is_thin = size[thin] * glm::length(from_square[2]) <
                         0.25 * std::min(glm::length(from_square[0]), glm::length(from_square[1]));
    if (!is_rectangle || !is_thin || glm::determinant(from_square) == 0) return std::nullopt;
    return SkyCoverage::Floor{floor, floor->facing_plane({render_scene.globals.lod_eye, 1}), glm::inverse(from_square)};
}

}  // namespace

// Every shadow that shows falls along a ray through what is seen, and also through what is not a floor. The smaller of
// the two serves.
SkyCoverage sky_coverage(const RenderScene& render_scene, const ShadowScope& scope) {
    Bounds involved, all;
    for (const Drawable* drawable : involved_in_shadows(render_scene)) involved.add(drawable->bounds);
    for (const auto& drawable : render_scene.drawables) all.add(drawable->bounds);
    // The margin is for penumbras, and for a lens or an eye beside the camera.
    Bounds seen = ShadowMapFitter(render_scene, {scope.camera, scope.looks_around}, {}).seen_bounds();
    if (!seen.empty()) seen = seen.padded(seen.diagonal() / 32);
    Bounds covered = involved.empty() ? all : involved;
    if (!seen.empty() && seen.diagonal() < covered.diagonal()) covered = seen;

    SkyCoverage coverage{ball_around(covered), std::nullopt, flat_floor(render_scene), 0};
    coverage.reach = std::max(all.diagonal(), coverage.whole.radius) + coverage.whole.radius;
    const Bounds foreground = foreground_of(render_scene, scope.camera, covered.diagonal());
    if (!foreground.empty() && foreground.diagonal() < covered.diagonal() / 4)
        coverage.foreground = ball_around(foreground);
    return coverage;
}

}  // namespace tintype
