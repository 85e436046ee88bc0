#include "render/frame_loop/sub_view.hpp"

namespace tintype {

View tile_view(const RenderScene& render_scene, const Viewpoint& eye, const SubView& sub_view, Rect region,
               Sample sample) {
    ViewSettings settings = render_scene.view_settings(eye, {region.width, region.height});
    settings.corner = {region.x, sub_view.size.y - region.y - region.height};
    settings.whole_size = sub_view.size;
    settings.viewpoint = eye.cropped(glm::dvec2(settings.corner) / glm::dvec2(sub_view.size),
                                     glm::dvec2(settings.corner + settings.size) / glm::dvec2(sub_view.size));
    settings.sample = sample;
    return {settings, render_scene.globals};
}

}  // namespace tintype
