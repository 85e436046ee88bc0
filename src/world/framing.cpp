#include "world/framing.hpp"

#include "base/parallel.hpp"
#include "base/vectors.hpp"
#include "world/strays.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <mutex>

namespace tintype {
namespace {

// The subject's outline as a camera that looks along -Z sees it. With `slope` the tangents of its half angles, a camera
// at c has point p in view when ±p.x + slope.x·p.z <= ±c.x + slope.x·c.z, and likewise for y. These are the largest
// left sides.
struct Silhouette {
    glm::dvec2 slope;
    glm::dvec2 plus{-std::numeric_limits<double>::infinity()};
    glm::dvec2 minus = plus;
    Bounds bounds{};

    bool operator==(const Silhouette&) const = default;

    [[gnu::always_inline]] void add(glm::dvec3 point) {
        plus = glm::max(plus, slope * point.z + glm::dvec2(point));
        minus = glm::max(minus, slope * point.z - glm::dvec2(point));
        bounds.add(point);
    }

    void add(const Silhouette& other) {
        plus = glm::max(plus, other.plus);
        minus = glm::max(minus, other.minus);
        bounds.add(other.bounds);
    }

    // The circle that the point makes about `axis`, a unit vector in the YZ plane through the origin.
    void add_circle(glm::dvec3 point, glm::dvec3 axis) {
        const glm::dvec3 centre = axis * glm::dot(axis, point);
        const double radius = glm::distance(point, centre);
        const glm::dvec3 across(1, 0, 0), along = glm::cross(across, axis);
        const glm::dvec3 widest = glm::normalize(across + along * (slope.x * along.z));
        for (const glm::dvec3& side : {along, -along, widest, widest * glm::dvec3(-1, 1, 1)})
            add(centre + side * radius);
    }

    // How far the subject extends to either side of `centre`.
    glm::dvec2 reach(glm::dvec2 centre) const { return glm::max(plus - centre, minus + centre); }
};

// A shadow catcher is not seen, so it is not framed.
bool is_framed(const MeshInstance& instance, const SceneSnapshot& snapshot) {
    const auto is_seen = [](const MeshInstance& other) { return !other.material->traits().is_shadow_only; };
    return is_seen(instance) || std::ranges::none_of(snapshot.instances, is_seen);
}

// Calls `visit` with each instance that is framed, and with the bulk of its model if that has strays.
void for_each_framed(const Subject& subject, const auto& visit) {
    subject.for_each_snapshot([&](const SceneSnapshot& snapshot) {
        for (auto first = snapshot.instances.begin(); first != snapshot.instances.end();) {
            const Object& object = *first->object;
            const auto end = std::find_if(first, snapshot.instances.end(),
                                          [&](const MeshInstance& next) { return next.object != &object; });
            const std::optional<Bulk> bulk = object.model.empty() ? std::nullopt : find_bulk({first, end});
            if (bulk) subject.on_strays(object, bulk->strays);
            for (; first != end; ++first)
                if (is_framed(*first, snapshot)) visit(*first, bulk);
        }
    });
}

// Adds the points that `includes` accepts. Sums keep only extremes, so a run of points is passed over if the corners
// of its box add nothing. Large meshes go to several threads.
template <class Sum>
void add_extremes(Sum& total, std::span<const glm::vec3> points, const auto& includes, const auto& add) {
    constexpr int batch_size = 1 << 17, run_size = 256;
    const auto add_each = [&](Sum& sum, std::span<const glm::vec3> some, std::size_t step) {
        for (std::size_t i = 0; i < some.size(); i += step)
            if (includes(some[i])) add(sum, some[i]);
    };
    add_each(total, points, run_size + 1);
    const Sum start = total;
    std::mutex mutex;
    parallel_for(int(points.size()), batch_size, [&](int begin, int end) {
        Sum sum = start;
        for (int first = begin; first < end; first += run_size) {
            const std::span<const glm::vec3> run = points.subspan(first, std::min(run_size, end - first));
            Sum with_box = sum;
            for (const glm::dvec3& corner : box_of(run).corners()) add(with_box, corner);
            if (with_box != sum) add_each(sum, run, 1);
        }
        const std::lock_guard lock(mutex);
        total.add(sum);
    });
}

// Calls add(sum, point) for the points that matter to it.
template <class Sum>
Sum sum_of_points(const Subject& subject, const glm::dmat4& to_eye, Sum total, const auto& add) {
    constexpr std::size_t most_points_of_copies = 1 << 20;
    for_each_framed(subject, [&](const MeshInstance& instance, const std::optional<Bulk>& bulk) {
        const std::vector<glm::vec3>& positions = instance.mesh->positions;
        const bool by_box = instance.copies && instance.copies->size() * positions.size() > most_points_of_copies;
        const auto add_around = [&](Sum& sum, glm::dvec3 point) {
            if (instance.padding == 0) return add(sum, point);
            for (int side = 0; side < 6; ++side)
                add(sum, point + glm::dmat3(side < 3 ? instance.padding : -instance.padding)[side % 3]);
        };
        instance.for_each_copy([&](const glm::dmat4& matrix) {
            const glm::dmat4 mesh_to_eye = to_eye * matrix;
            if (by_box) {
                for (const glm::dvec3& corner : instance.mesh->bounds.corners())
                    add_around(total, transform_point(mesh_to_eye, corner));
                return;
            }
            add_extremes(
                total, positions,
                [&](glm::dvec3 position) { return !bulk || bulk->contains(transform_point(matrix, position)); },
                [&](Sum& sum, glm::dvec3 position) { add_around(sum, transform_point(mesh_to_eye, position)); });
        });
    });
    return total;
}

Silhouette silhouette_of(const Subject& subject, const glm::dmat4& to_eye, glm::dvec2 slope,
                         std::optional<glm::dvec3> axis) {
    Silhouette silhouette = sum_of_points(subject, to_eye, Silhouette{slope}, [&](Silhouette& sum, glm::dvec3 point) {
        axis ? sum.add_circle(point, *axis) : sum.add(point);
    });
    if (silhouette.bounds.empty()) silhouette.add(glm::dvec3(0));
    if (silhouette.bounds.diagonal() == 0)
        for (const glm::dvec3& corner : silhouette.bounds.padded(0.5).corners()) silhouette.add(corner);
    return silhouette;
}

glm::dvec3 middle_of(const Subject& subject, bool& has_strays) {
    Bounds bounds;
    for_each_framed(subject, [&](const MeshInstance& instance, const std::optional<Bulk>& bulk) {
        if (!bulk) return bounds.add(instance.bounds);
        has_strays = true;
        for (const glm::vec3& position : instance.mesh->positions)
            if (const glm::dvec3 point = transform_point(instance.transform, position); bulk->contains(point))
                bounds.add(point);
    });
    return bounds.centre();
}

// An image that is narrower than a model's camera shows more above and below, so that nothing is cropped.
void widen_to_aspect(Camera& camera, double own, double of_image) {
    if (own <= of_image * (1 + 1e-6)) return;
    if (auto* orthographic = std::get_if<Orthographic>(&camera.type))
        orthographic->height = orthographic->height.value_or(1) * own / of_image;
    if (auto* perspective = std::get_if<Perspective>(&camera.type))
        perspective->fov = glm::degrees(2 * std::atan(std::tan(glm::radians(perspective->fov) / 2) * own / of_image));
}

// Azimuth 0 and elevation 0 look from +Z, if `up` is +Y.
glm::dmat4 orbit_frame(const Camera& camera, glm::dvec3 pivot) {
    const glm::dvec3 up = glm::normalize(camera.up);
    const glm::dvec3 level = std::abs(up.z) < 0.99 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, -up.z, 0);
    const glm::dvec3 front = glm::normalize(level - up * glm::dot(level, up));
    const double azimuth = glm::radians(camera.azimuth),
                 elevation = camera.is_panorama() ? 0 : glm::radians(camera.elevation);
    const glm::dvec3 out = front * std::cos(azimuth) + glm::cross(up, front) * std::sin(azimuth);
    return looking_along(pivot, -(out * std::cos(elevation) + up * std::sin(elevation)),
                         up * std::cos(elevation) - out * std::sin(elevation));
}

// Half the height that an orthographic view of the subject needs.
double half_height_needed(const Camera& camera, const Subject& subject, glm::dvec3 pivot, double aspect) {
    const glm::dmat4 to_eye = glm::inverse(orbit_frame(camera, pivot));
    const Silhouette seen = silhouette_of(
        subject, to_eye, glm::dvec2(0),
        subject.from_all_round ? std::optional(glm::dmat3(to_eye) * glm::normalize(camera.up)) : std::nullopt);
    const glm::dvec2 reach = seen.reach(camera.target ? glm::dvec2(0) : (seen.plus - seen.minus) / 2.0);
    return std::max({reach.x / aspect, reach.y, 1e-3 * seen.bounds.diagonal()});
}

// The share of the image's width or height that the subject is to fill. Of views at one scale, only the largest fills
// all that the margin leaves.
double share_to_fill(const Camera& camera, const Subject& subject, glm::dvec3 pivot, double aspect) {
    if (camera.same_scale_as.empty()) return camera.filled_share();
    const double own = half_height_needed(camera, subject, pivot, aspect);
    double largest = own;
    Camera other = camera;
    for (const NamedView view : camera.same_scale_as) {
        std::tie(other.azimuth, other.elevation) = std::pair(angles_of(view).x, angles_of(view).y);
        if (view != camera.view) largest = std::max(largest, half_height_needed(other, subject, pivot, aspect));
    }
    return camera.filled_share() * own / largest;
}

Camera effective_camera(const SceneSnapshot& snapshot) {
    Camera camera = snapshot.scene->camera;
    if (!camera.is_from_model()) return camera;
    const auto names = vector_of(snapshot.cameras, &ModelCamera::name);
    if (names.empty()) camera.location.fail("no model in the scene has a camera", R"(remove "from_model")");
    const auto& [name, found, aspect] = snapshot.cameras[camera.from_model.resolve_index(names, 0, "camera").value()];
    if (!camera.is_panorama()) camera.type = found.type;
    if (const glm::dvec2 size = eye_size(*snapshot.scene); aspect) widen_to_aspect(camera, *aspect, size.x / size.y);
    camera.matrix = found.matrix;
    if (!camera.near && !camera.far) std::tie(camera.near, camera.far) = std::tie(found.near, found.far);
    return camera;
}

// Nothing for an orthographic camera that is to fit the scene.
std::optional<std::pair<glm::dvec2, glm::dvec2>> window_of(const Camera& camera, glm::dvec2 size) {
    glm::dvec2 half(size.x / size.y, 1);
    if (const auto* orthographic = std::get_if<Orthographic>(&camera.type)) {
        if (!orthographic->height) return std::nullopt;
        half *= *orthographic->height / 2;
    } else if (const auto* perspective = std::get_if<Perspective>(&camera.type)) {
        half *= std::tan(glm::radians(perspective->fov) / 2);
        if (const std::optional<Intrinsics>& pinhole = perspective->intrinsics) {
            const glm::dvec2 focal(pinhole->fx, pinhole->fy.value_or(pinhole->fx));
            const glm::dvec2 axis(pinhole->cx.value_or(size.x / 2), size.y - pinhole->cy.value_or(size.y / 2));
            return std::pair(-axis / focal, (size - axis) / focal);
        }
    }
    return std::pair(-half, half);
}

}  // namespace

Bounds framed_bounds(const SceneSnapshot& snapshot) {
    const Subject subject{.for_each_snapshot = [&](const auto& visit) { visit(snapshot); },
                          .on_strays = [](const Object&, std::size_t) {}};
    return sum_of_points(subject, glm::dmat4(1), Bounds(), [](Bounds& sum, glm::dvec3 point) { sum.add(point); });
}

glm::dmat3 studio_turn(const Camera& camera) {
    if (!camera.view) return glm::dmat3(1);
    // The studio is set up for the default camera. For the other sides it only turns, so that its floor stays below.
    const Camera usual;
    const double tilt = std::abs(camera.elevation) == 90 ? camera.elevation : 0;
    const glm::dmat4 tilted = glm::rotate(glm::dmat4(1), glm::radians(-tilt), {1, 0, 0});
    return glm::rotate(tilted, glm::radians(camera.azimuth - usual.azimuth), {0, 1, 0});
}

glm::ivec2 eye_size(const Scene& scene) {
    glm::ivec2 size = scene.image.size();
    if (const std::optional<Stereo>& stereo = scene.camera.stereo; stereo && stereo->layout != StereoLayout::anaglyph) {
        int& halved = stereo->layout == StereoLayout::side_by_side ? size.x : size.y;
        halved -= halved / 2;
    }
    return size;
}

Viewpoint resolve_camera(const SceneSnapshot& snapshot, const Subject& subject) {
    const Camera camera = effective_camera(snapshot);
    const glm::dvec2 size = eye_size(*snapshot.scene);
    const auto window = window_of(camera, size);
    Viewpoint viewpoint{
        .orthographic = std::holds_alternative<Orthographic>(camera.type), .near = camera.near, .far = camera.far};
    if (window) std::tie(viewpoint.low, viewpoint.high) = *window;

    const bool is_placed = camera.position || camera.matrix;
    bool has_strays = false;
    const glm::dvec3 pivot = camera.target     ? *camera.target
                             : camera.position ? glm::dvec3(0)
                                               : middle_of(subject, has_strays);
    if (camera.matrix)
        viewpoint.to_world = looking_along((*camera.matrix)[3], -(*camera.matrix)[2], (*camera.matrix)[1]);
    else
        viewpoint.to_world = camera.position ? looking_along(*camera.position, pivot - *camera.position, camera.up)
                                             : orbit_frame(camera, pivot);

    if (!is_placed || !window) {
        const glm::dmat4 to_eye = viewpoint.from_world();
        const glm::dvec2 half =
            glm::max(glm::min(-viewpoint.low, viewpoint.high), (viewpoint.high - viewpoint.low) / 8.0);
        const double filled_share = share_to_fill(camera, subject, pivot, size.x / size.y);
        const glm::dvec2 slope = viewpoint.orthographic ? glm::dvec2(0) : half * filled_share;
        const bool turns = subject.from_all_round && !is_placed;
        const Silhouette seen =
            silhouette_of(subject, to_eye, slope,
                          turns ? std::optional(glm::dmat3(to_eye) * glm::normalize(camera.up)) : std::nullopt);
        const glm::dvec2 centre = is_placed || camera.target ? glm::dvec2(0) : (seen.plus - seen.minus) / 2.0;
        const glm::dvec2 reach = seen.reach(centre);
        if (!window) {
            viewpoint.high = glm::dvec2(size.x / size.y, 1) *
                             std::max({reach.x * size.y / size.x, reach.y, 1e-3 * seen.bounds.diagonal()}) /
                             filled_share;
            viewpoint.low = -viewpoint.high;
        }
        if (!is_placed) {
            const double clear = seen.bounds.high.z + seen.bounds.diagonal() * (viewpoint.orthographic ? 1 : 0.02);
            const double distance =
                viewpoint.orthographic ? clear : std::max({reach.x / slope.x, reach.y / slope.y, clear});
            viewpoint.to_world[3] = viewpoint.to_world * glm::dvec4(centre, distance, 1);
            // Strays would otherwise set the clip planes.
            if (has_strays && viewpoint.orthographic && !viewpoint.far) viewpoint.far = 4 * distance;
            if (has_strays && !viewpoint.orthographic && !viewpoint.near)
                viewpoint.near = (distance - seen.bounds.high.z) / 8;
        }
    }
    const double pivot_distance = glm::dot(pivot - viewpoint.position(), viewpoint.forward());
    viewpoint.focus_distance = camera.focus_distance.value_or(pivot_distance > 0 ? pivot_distance : 1);
    if (camera.turn)
        viewpoint.to_world =
            glm::translate(glm::rotate(glm::translate(glm::dmat4(1), pivot), glm::radians(*camera.turn), camera.up),
                           -pivot) *
            viewpoint.to_world;
    return viewpoint;
}

}  // namespace tintype
