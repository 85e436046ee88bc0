#include "render/core/view.hpp"

#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/matrix_transform.hpp>

namespace tintype {
namespace {

// The jitter shifts the frustum by a fraction of a pixel.
glm::dmat4 plain_projection(const ViewSettings& view) {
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

// The offsets are evenly spaced. The lower half goes to every other sample, so that it is spread over the pixel.
double level_jitter(const Sample& sample) {
    const int rank = sample.index / 2 + (sample.index % 2) * ((sample.count + 1) / 2);
    return (rank + 0.5) / sample.count - 0.5;
}

glm::dmat4 window_to_clip(const ViewSettings& view) {
    const bool standard = view.order == DepthOrder::standard;
    return glm::scale(glm::translate(glm::dmat4(1), {-1, -1, standard ? -1 : 0}),
                      {2.0 / glm::dvec2(view.size), standard ? 2 : 1});
}

// Wide lines and points reach into the view from just outside it.
std::array<glm::dvec4, 6> culling_planes(const ViewSettings& view) {
    constexpr double widest_line = 64;
    const glm::dvec2 margin = widest_line / glm::dvec2(view.size);
    return view.viewpoint.cropped(-margin, 1.0 + margin).planes();
}

}  // namespace

glm::dmat4 projection_of(const ViewSettings& view) {
    const Viewpoint& eye = view.viewpoint;
    glm::dmat4 projection = plain_projection(view);
    if (view.planar_projection) {
        // Blinn, "Me and My (Fake) Shadow", 1988. Depth only clips what lies beneath the plane.
        const glm::dvec4 plane = view.planar_projection->plane * eye.to_world,
                         light = eye.from_world() * view.planar_projection->light;
        projection *= glm::dmat4(1) - glm::outerProduct(light, plane) / glm::dot(plane, light);
        return glm::row(projection, 2, plane * (1e-6 / (eye.orthographic ? view.depth_range.y : 1)));
    }
    if (view.near_plane) {
        // Lengyel, "Oblique View Frustum Depth Projection and Clipping", 2005. The far plane is put out of the way.
        const double reach =
            eye.orthographic ? 4 * view.depth_range.y : 1.01 * glm::length(glm::dvec3(glm::max(-eye.low, eye.high), 1));
        const glm::dvec4 beyond = *view.near_plane * eye.to_world / reach, w = glm::row(projection, 3);
        return glm::row(projection, 2, view.order == DepthOrder::reversed ? w - beyond : 2.0 * beyond - w);
    }
    return projection;
}

View::View(const ViewSettings& settings, const ViewGlobals& globals)
    : ViewSettings(settings), projection_(projection_of(settings)), planes_(culling_planes(settings)) {
    glm::dmat4 eye_to_render = viewpoint.to_world;
    eye_to_render[3] -= glm::dvec4(globals.origin, 0);
    render_to_clip_ = projection_ * glm::inverse(eye_to_render);
    const glm::dvec2 pixel = (viewpoint.high - viewpoint.low) / glm::dvec2(size);
    const glm::dmat3 window_to_ray = viewpoint.orthographic ? glm::dmat3({0, 0, 0}, {0, 0, 0}, {0, 0, -1})
                                                            : glm::dmat3({pixel.x, 0, 0}, {0, pixel.y, 0},
                                                                         {viewpoint.low + sample.jitter * pixel, -1});
    options_.define_if(sample.count > 1, "SUPERSAMPLED")
        .set("u_origin", globals.origin)
        .set("u_time", globals.time)
        .set("u_lod_eye", globals.lod_eye - globals.origin)
        .set("u_lod_pixel", globals.lod_pixel)
        .set("u_view_size", size)
        .set("u_tile_corner", corner)
        .set("u_whole_height", whole_size.value_or(size).y)
        .set("u_view_handedness", is_mirrored() ? -1 : 1)
        .set("u_farthest_depth", farthest_depth())
        .set("u_render_to_clip", render_to_clip_)
        .set("u_window_to_render", eye_to_render * glm::inverse(projection_) * window_to_clip(settings))
        .set("u_window_to_ray", glm::dmat3(eye_to_render) * window_to_ray)
        .set("u_eye", glm::dvec3(eye_to_render[3]))
        .set("u_forward", viewpoint.forward())
        .set("u_eye_or_backward", viewpoint.orthographic ? glm::dvec4(-viewpoint.forward(), 0) : eye_to_render[3])
        .set("u_jitter", sample.jitter)
        .set("u_level_jitter", level_jitter(sample))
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

glm::dvec3 View::point_at(glm::dvec2 pixel, double distance) const {
    const glm::dvec2 window = glm::mix(viewpoint.low, viewpoint.high, pixel / glm::dvec2(size));
    return transform_point(viewpoint.to_world, {window * (viewpoint.orthographic ? 1 : distance), -distance});
}

}  // namespace tintype
