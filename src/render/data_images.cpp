#include "render/data_images.hpp"

#include "render/frame.hpp"

namespace tintype {

DataImages render_data_images(Workshop& workshop, const Stage& stage, const View& view) {
    const gl::Target target = render_view_data(workshop, stage, view);
    const int width = view.size.x, height = view.size.y;
    DataImages data{{width, height}, {width, height}, {width, height}};
    workshop.device().read_depth(target, data.depth.data());
    data.depth.flip_rows();
    const ImageF surfaces = workshop.device().read(target.colors[0]);
    for (std::size_t i = 0; i < surfaces.count(); ++i) {
        const glm::vec4 surface = surfaces.data()[i];
        const bool hit = surface.w >= 1 && surface.w <= float(stage.pose.parts.size());
        data.part.data()[i] = hit ? int(std::lround(surface.w)) : 0;
        data.normal.data()[i] = hit ? unit_or(surface, -view.viewpoint.forward()) : glm::vec3(0);
        data.depth.data()[i] = hit ? float(view.distance_at(data.depth.data()[i])) : 0;
    }
    return data;
}

}  // namespace tintype
