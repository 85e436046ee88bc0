#include "world/framing.hpp"

namespace tintype {
namespace {

constexpr double filled_share = 0.88;  // Of the image's width or height.

// The scene's outline as a camera that looks along -Z sees it. With `slope` the tangents of its half angles, a camera
// at c has point p in view when ±p.x + slope.x·p.z <= ±c.x + slope.x·c.z, and likewise for y. These are the largest
// left sides.
struct Outline {
    glm::dvec2 slope;
    glm::dvec2 plus{-std::numeric_limits<double>::infinity()};
    glm::dvec2 minus = plus;
    Bounds bounds{};

    void add(glm::dvec3 point) {
        plus = glm::max(plus, slope * point.z + glm::dvec2(point));
        minus = glm::max(minus, slope * point.z - glm::dvec2(point));
        bounds.add(point);
    }

    // How far the outline reaches to either side of `centre`.
    glm::dvec2 reach(glm::dvec2 centre) const { return glm::max(plus - centre, minus + centre); }
};

Outline outline_of(std::span<const Pose> poses, const glm::dmat4& to_eye, glm::dvec2 slope) {
    constexpr std::size_t most_points_of_copies = 1 << 20;
    Outline outline{slope};
    for (const Pose& pose : poses) {
        for (const Part& part : pose.parts) {
            const std::vector<glm::vec3>& positions = part.mesh->positions;
            const bool by_box = part.instances && part.instances->size() * positions.size() > most_points_of_copies;
            part.for_each_copy([&](const glm::dmat4& matrix) {
                const glm::dmat4 mesh_to_eye = to_eye * matrix;
                if (by_box)
                    for (const glm::dvec3& corner : part.mesh->bounds.corners())
                        outline.add(transformed(mesh_to_eye, corner));
                else
                    for (const glm::vec3& position : positions) outline.add(transformed(mesh_to_eye, position));
            });
        }
    }
    if (outline.bounds.empty()) outline.add(glm::dvec3(0));
    if (outline.bounds.diagonal() == 0)
        for (const glm::dvec3& corner : outline.bounds.padded(0.5).corners()) outline.add(corner);
    return outline;
}

// Azimuth 0 and elevation 0 look from +Z, if `up` is +Y.
glm::dmat4 orbit_frame(const Camera& camera, glm::dvec3 pivot) {
    const glm::dvec3 up = glm::normalize(camera.up);
    const glm::dvec3 level = std::abs(up.z) < 0.99 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, -up.z, 0);
    const glm::dvec3 front = glm::normalize(level - up * glm::dot(level, up));
    const double azimuth = glm::radians(camera.azimuth), elevation = glm::radians(camera.elevation);
    const glm::dvec3 out = front * std::cos(azimuth) + glm::cross(up, front) * std::sin(azimuth);
    return looking_along(pivot, -(out * std::cos(elevation) + up * std::sin(elevation)),
                         up * std::cos(elevation) - out * std::sin(elevation));
}

}  // namespace

Viewpoint place_camera(const Scene& scene, std::span<const Pose> poses) {
    const Camera& camera = scene.camera;
    const glm::dvec2 aspect(double(scene.image.width) / scene.image.height, 1);
    const auto* orthographic = std::get_if<Orthographic>(&camera.type);
    Viewpoint viewpoint{.orthographic = orthographic != nullptr, .near = camera.near, .far = camera.far};
    std::optional<double> half_height;
    if (const auto* perspective = std::get_if<Perspective>(&camera.type))
        half_height = std::tan(glm::radians(perspective->fov) / 2);
    if (orthographic != nullptr && orthographic->height) half_height = *orthographic->height / 2;

    viewpoint.to_world =
        camera.position
            ? looking_along(*camera.position, camera.target.value_or(glm::dvec3(0)) - *camera.position, camera.up)
            : orbit_frame(camera, camera.target.value_or(poses.front().bounds.centre()));
    if (!camera.position || !half_height) {
        const glm::dvec2 slope = viewpoint.orthographic ? glm::dvec2(0) : aspect * *half_height * filled_share;
        const Outline outline = outline_of(poses, viewpoint.from_world(), slope);
        const glm::dvec2 centre =
            camera.position || camera.target ? glm::dvec2(0) : (outline.plus - outline.minus) / 2.0;
        const glm::dvec2 reach = outline.reach(centre);
        if (!half_height)
            half_height = std::max({reach.x / aspect.x, reach.y, 1e-3 * outline.bounds.diagonal()}) / filled_share;
        if (!camera.position) {
            const double clear =
                outline.bounds.high.z + outline.bounds.diagonal() * (viewpoint.orthographic ? 1 : 0.02);
            const double distance =
                viewpoint.orthographic ? clear : std::max({reach.x / slope.x, reach.y / slope.y, clear});
            viewpoint.to_world[3] = viewpoint.to_world * glm::dvec4(centre, distance, 1);
        }
    }
    viewpoint.high = aspect * *half_height;
    viewpoint.low = -viewpoint.high;
    return viewpoint;
}

}  // namespace tintype
