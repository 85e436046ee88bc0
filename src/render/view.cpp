#include "render/view.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace tintype {
namespace {

glm::dmat4 projection_of(const ViewSettings& view) {
    const glm::dvec2 shift = view.sample.jitter / glm::dvec2(view.size);
    const Viewpoint window = view.viewpoint.cropped(shift, 1.0 + shift);
    const double near = view.depth_range.x, far = view.depth_range.y;
    const glm::dvec2 low = window.low, high = window.high;
    if (view.order == DepthOrder::standard)
        return window.orthographic
                   ? glm::orthoRH_NO(low.x, high.x, low.y, high.y, near, far)
                   : glm::frustumRH_NO(low.x * near, high.x * near, low.y * near, high.y * near, near, far);
    return window.orthographic ? glm::orthoRH_ZO(low.x, high.x, low.y, high.y, far, near)
                               : glm::frustumRH_ZO(low.x * far, high.x * far, low.y * far, high.y * far, far, near);
}

glm::dmat4 window_to_clip(const ViewSettings& view) {
    const bool standard = view.order == DepthOrder::standard;
    return glm::scale(glm::translate(glm::dmat4(1), {-1, -1, standard ? -1 : 0}),
                      {2.0 / glm::dvec2(view.size), standard ? 2 : 1});
}

// Wide lines and points reach into the view from just outside it.
std::array<glm::dvec4, 6> culling_planes(const ViewSettings& view) {
    constexpr double widest_stroke = 64;
    const glm::dvec2 margin = widest_stroke / glm::dvec2(view.size);
    return view.viewpoint.cropped(-margin, 1.0 + margin).planes();
}

}  // namespace

View::View(const ViewSettings& settings, glm::dvec3 origin)
    : ViewSettings(settings), projection_(projection_of(settings)), planes_(culling_planes(settings)) {
    glm::dmat4 eye_to_render = viewpoint.to_world;
    eye_to_render[3] -= glm::dvec4(origin, 0);
    const glm::dvec2 pixel = (viewpoint.high - viewpoint.low) / glm::dvec2(size);
    const glm::dmat3 window_to_ray = viewpoint.orthographic ? glm::dmat3({0, 0, 0}, {0, 0, 0}, {0, 0, -1})
                                                            : glm::dmat3({pixel.x, 0, 0}, {0, pixel.y, 0},
                                                                         {viewpoint.low + sample.jitter * pixel, -1});
    recipe_.define_if(sample.count > 1, "SUPERSAMPLED")
        .set("u_origin", origin)
        .set("u_render_to_clip", projection_ * glm::inverse(eye_to_render))
        .set("u_window_to_render", eye_to_render * glm::inverse(projection_) * window_to_clip(settings))
        .set("u_window_to_ray", glm::dmat3(eye_to_render) * window_to_ray)
        .set("u_eye", glm::dvec3(eye_to_render[3]))
        .set("u_forward", viewpoint.forward())
        .set("u_perspective", !viewpoint.orthographic)
        .set("u_jitter", sample.jitter)
        .set("u_sample_width", std::min(std::sqrt(2.0 / sample.count), 1.0));
}

gl::Depth View::depth_test(bool write) const {
    const bool reversed = order == DepthOrder::reversed;
    return {.test = reversed ? gl::Compare::greater_equal : gl::Compare::less_equal,
            .write = write,
            .zero_to_one = reversed};
}

double View::distance_at(float depth) const {
    const double nearness = order == DepthOrder::reversed ? depth : 1.0 - depth;
    const double near = depth_range.x, far = depth_range.y;
    return viewpoint.orthographic ? glm::mix(far, near, nearness) : 1 / glm::mix(1 / far, 1 / near, nearness);
}

}  // namespace tintype
