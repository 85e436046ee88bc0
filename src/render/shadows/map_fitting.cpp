#include "render/shadows/map_fitting.hpp"

#include <algorithm>

namespace tintype {
namespace {

// Each drawable's box, or one box around them all if there are many.
std::vector<Bounds> boxes_of(const Drawables& drawables) {
    constexpr std::size_t most_boxes = 48;
    std::vector<Bounds> boxes(drawables.size() > most_boxes ? 1 : drawables.size());
    for (std::size_t i = 0; i < drawables.size(); ++i) boxes[i % boxes.size()].add(drawables[i]->bounds);
    return boxes;
}

// `corners` are in the order of Bounds::corners().
void add_faces(const std::array<glm::dvec3, 8>& corners, std::vector<Polygon>& faces) {
    for (int axis = 0; axis < 3; ++axis) {
        const int u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3;
        for (const int side : {0, 1 << axis})
            faces.push_back({corners[side], corners[side | u], corners[side | u | v], corners[side | v]});
    }
}

std::vector<Polygon> faces_of(const std::vector<Bounds>& boxes) {
    std::vector<Polygon> faces;
    for (const Bounds& box : boxes) add_faces(box.corners(), faces);
    return faces;
}

// Sutherland and Hodgman, 1974.
std::vector<Polygon> clipped(std::vector<Polygon> polygons, std::span<const glm::dvec4> planes) {
    for (const glm::dvec4& plane : planes) {
        for (Polygon& polygon : polygons) {
            Polygon kept;
            for (std::size_t i = 0; i < polygon.size(); ++i) {
                const glm::dvec3 from = polygon[i], to = polygon[(i + 1) % polygon.size()];
                const double a = glm::dot(plane, {from, 1}), b = glm::dot(plane, {to, 1});
                if (a >= 0) kept.push_back(from);
                if ((a < 0) != (b < 0)) kept.push_back(glm::mix(from, to, a / (a - b)));
            }
            polygon = std::move(kept);
        }
    }
    return polygons;
}

std::array<glm::dvec4, 6> planes_of(const Bounds& box) {
    std::array<glm::dvec4, 6> planes{};
    for (int axis = 0; axis < 3; ++axis) {
        planes[2 * axis] = {glm::dmat3(1)[axis], -box.low[axis]};
        planes[2 * axis + 1] = {-glm::dmat3(1)[axis], box.high[axis]};
    }
    return planes;
}

std::array<glm::dvec3, 8> frustum_corners(const Viewpoint& viewpoint, double far) {
    std::array<glm::dvec3, 8> corners = Bounds{{viewpoint.low, 0}, {viewpoint.high, far}}.corners();
    for (glm::dvec3& corner : corners)
        corner = transform_point(viewpoint.to_world,
                                 {glm::dvec2(corner) * (viewpoint.orthographic ? 1 : corner.z), -corner.z});
    return corners;
}

// The polygons' bounds as `frame` sees them: x and y on its image plane, and z as the distance along its axis.
Bounds extent_in(const Viewpoint& frame, std::vector<Polygon> polygons, bool within_window) {
    const auto planes = frame.planes();
    if (within_window) polygons = clipped(std::move(polygons), std::span(planes).first(4));
    const glm::dmat4 to_eye = frame.from_world();
    Bounds extent;
    for (const Polygon& polygon : polygons) {
        for (const glm::dvec3& corner : polygon) {
            const glm::dvec3 point = transform_point(to_eye, corner);
            extent.add({frame.orthographic
                            ? glm::dvec2(point)
                            : glm::clamp(glm::dvec2(point) / std::max(-point.z, 1e-300), frame.low, frame.high),
                        -point.z});
        }
    }
    return extent;
}

}  // namespace

const Drawable* floor_of(const RenderScene& render_scene) {
    const glm::dvec3 eye = render_scene.globals.lod_eye;
    const Drawables candidates = render_scene.select([&](const Drawable& drawable) {
        const bool is_room = glm::clamp(eye, drawable.bounds.low, drawable.bounds.high) == eye;
        return (drawable.is_lit || drawable.casts_shadows) && drawable.is_convex && !is_room;
    });
    const auto size = [](const Drawable* drawable) { return drawable->bounds.diagonal(); };
    return candidates.empty() ? nullptr : std::ranges::max(candidates, {}, size);
}

Drawables involved_in_shadows(const RenderScene& render_scene) {
    return render_scene.select([floor = floor_of(render_scene)](const Drawable& drawable) {
        return (drawable.is_lit || drawable.casts_shadows) && &drawable != floor;
    });
}

ShadowMapFitter::ShadowMapFitter(const RenderScene& render_scene, const ShadowScope& scope, Drawables casters)
    : scope_(scope), casters_(std::move(casters)), receiver_boxes_(boxes_of(render_scene.select(&Drawable::is_lit))),
      caster_boxes_(boxes_of(casters_)), involved_boxes_(boxes_of(involved_in_shadows(render_scene))) {}

std::vector<Polygon> ShadowMapFitter::seen_within(std::optional<double> reach) const {
    if (scope_.is_everywhere && !reach) return faces_of(receiver_boxes_);
    Viewpoint camera = scope_.camera.viewpoint.cropped(glm::dvec2(-0.02), glm::dvec2(1.02));
    camera.far = reach.value_or(scope_.camera.depth_range.y);
    const Bounds around = Bounds{camera.position(), camera.position()}.padded(*camera.far);
    std::vector<Polygon> hull;
    add_faces(scope_.is_everywhere ? around.corners() : frustum_corners(camera, *camera.far), hull);

    std::vector<Polygon> seen =
        clipped(faces_of(receiver_boxes_), scope_.is_everywhere ? planes_of(around) : camera.planes());
    for (const Bounds& box : receiver_boxes_)
        std::ranges::move(clipped(hull, planes_of(box)), std::back_inserter(seen));
    return seen;
}

glm::dvec2 ShadowMapFitter::seen_distances() const {
    const Viewpoint& camera = scope_.camera.viewpoint;
    glm::dvec2 range(std::numeric_limits<double>::infinity(), 0);
    for (const Polygon& polygon : seen_within({})) {
        for (const glm::dvec3& corner : polygon) {
            range.x = std::min(range.x, glm::dot(corner - camera.position(), camera.forward()));
            range.y = std::max(range.y, glm::distance(corner, camera.position()));
        }
    }
    return {std::clamp(range.x, range.y / 2000, range.y), range.y};
}

std::optional<ViewSettings> ShadowMapFitter::fit(Viewpoint frame, int side, std::optional<double> reach) const {
    const auto flat_extent = [&](std::vector<Polygon> polygons) {
        Bounds extent = extent_in(frame, std::move(polygons), !frame.orthographic);
        extent.low.z = extent.high.z = 0;
        return extent;
    };
    const Bounds wanted = flat_extent(seen_within(reach))
                              .intersection(flat_extent(faces_of(caster_boxes_)))
                              .intersection(flat_extent(faces_of(involved_boxes_)));
    if (wanted.diagonal() == 0) return std::nullopt;

    const glm::dvec2 margin = glm::max(glm::dvec2(wanted.size()), wanted.diagonal() / 200) * (5.0 / side);
    frame.low = glm::dvec2(wanted.low) - margin;
    frame.high = glm::dvec2(wanted.high) + margin;
    if (!frame.orthographic) return ViewSettings{frame, {side, side}, depth_range(frame, caster_boxes_, 1e-6)};

    const Bounds depths = extent_in(frame, faces_of(caster_boxes_), true);
    if (depths.empty()) return std::nullopt;
    const double slack = depths.diagonal() / 16;
    frame.to_world[3] = frame.to_world * glm::dvec4(0, 0, slack - depths.low.z, 1);
    return ViewSettings{frame, {side, side}, {0, depths.size().z + 2 * slack}};
}

void draw_shadow_map(RenderContext& gpu, const View& view, const Drawables& casters, const gl::Target& target,
                     glm::vec2 offset) {
    gpu.device().clear(target, {.depth = view.farthest_depth()});
    Pass pass{.output = Output::shadow,
              .view = view,
              .target = target,
              .depth = view.depth_test(true),
              .cull = gl::Cull::none};
    pass.depth.offset = offset;
    for (const Drawable* caster : casters)
        if (caster->is_unbounded || view.may_see(caster->bounds)) caster->draw(gpu, pass);
}

}  // namespace tintype
