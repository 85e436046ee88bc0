#include "render/core/render_scene.hpp"

#include "base/vectors.hpp"

namespace tintype {

Drawables RenderScene::select(const std::function<bool(const Drawable&)>& is_wanted) const {
    Drawables chosen;
    for (const auto& drawable : drawables)
        if (is_wanted(*drawable)) chosen.push_back(drawable.get());
    return chosen;
}

Drawables RenderScene::visible_in(const View& view) const {
    return select([&](const Drawable& drawable) { return drawable.is_unbounded || view.may_see(drawable.bounds); });
}

ViewSettings RenderScene::view_settings(const Viewpoint& viewpoint, glm::ivec2 size) const {
    const DepthOrder order = any(&Drawable::user_program) ? DepthOrder::standard : DepthOrder::reversed;
    return {viewpoint, size, fitted_depth_range(snapshot, viewpoint, order, any(&Drawable::is_unbounded)), order};
}

glm::dvec2 fitted_depth_range(const SceneSnapshot& snapshot, const Viewpoint& viewpoint, DepthOrder order,
                              bool is_unbounded) {
    const auto boxes = vector_of(snapshot.instances, &MeshInstance::bounds);
    const bool standard = order == DepthOrder::standard;
    glm::dvec2 range = depth_range(viewpoint, boxes, standard ? 1e-3 : 1e-5);
    if (is_unbounded) {
        if (!viewpoint.near) range.x /= standard ? 4 : 100;
        if (!viewpoint.far)
            range.y = std::max(range.y, 8 * (glm::distance(viewpoint.position(), snapshot.bounds.centre()) +
                                             snapshot.bounds.diagonal()));
    }
    return range;
}

double position_error(const RenderScene& render_scene) {
    const Bounds& bounds = render_scene.snapshot.bounds;
    return 3e-7 * (glm::distance(bounds.centre(), render_scene.globals.origin) + bounds.diagonal());
}

}  // namespace tintype
