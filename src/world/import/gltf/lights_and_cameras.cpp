#include "world/import/gltf/lights_and_cameras.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace tintype {

// glTF's intensities are in lux or candela. One unit lights a white matte surface to 1 / pi, hence the division.
Light read_gltf_light(const JsonView& entry) {
    const glm::vec3 color = glm::clamp(entry["color"].vector(glm::dvec3(1)), 0.0, Range::max_magnitude);
    Light light{.color = {color, color},
                .intensity = std::clamp(entry["intensity"].number(1), 0.0, Range::max_magnitude) / glm::pi<double>()};
    PointLight point;
    if (entry["range"].number(0) > 0) point.range = entry["range"].number();
    const double outer =
        std::clamp(glm::degrees(entry["spot"]["outerConeAngle"].number(glm::quarter_pi<double>())), 1e-3, 90.0);
    const double inner = std::clamp(glm::degrees(entry["spot"]["innerConeAngle"].number(0)), 0.0, outer);
    const std::string type = entry["type"].string();
    if (type == "directional")
        light.type = DirectionalLight{{0, 0, -1}};
    else if (type == "point")
        light.type = point;
    else if (type == "spot")
        light.type = SpotLight{point.position, point.range, {0, 0, -1}, inner, outer};
    else
        entry["type"].fail("unknown type of light " + in_quotes(type));
    return light;
}

ModelCamera read_gltf_camera(const JsonView& entry) {
    const bool orthographic = entry["type"].string("") == "orthographic";
    const JsonView lens = entry[orthographic ? "orthographic" : "perspective"];
    Camera camera;
    if (orthographic)
        camera.type = Orthographic{std::max(2 * std::abs(lens["ymag"].number(1)), 1e-15)};
    else
        camera.type = Perspective{std::clamp(glm::degrees(lens["yfov"].number(1)), 1e-3, 179.0)};
    if (lens["znear"].number(0) > 0) camera.near = lens["znear"].number();
    if (lens["zfar"].number(0) > camera.near.value_or(0)) camera.far = lens["zfar"].number();
    const double aspect =
        orthographic ? std::abs(lens["xmag"].number(0) / lens["ymag"].number(1)) : lens["aspectRatio"].number(0);
    return {entry["name"].string(""), camera, aspect > 0 && aspect < 1e6 ? std::optional(aspect) : std::nullopt};
}

}  // namespace tintype
