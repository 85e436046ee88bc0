#pragma once

#include "base/fields.hpp"

namespace tintype {

struct AmbientLight {
    static constexpr auto type_name = "ambient";
    static constexpr auto doc = "The same everywhere, from all sides.";

    void describe(Fields&) {}
};

struct DirectionalLight {
    static constexpr auto type_name = "directional";
    static constexpr auto doc = "Parallel rays, like the sun's.";

    glm::dvec3 direction{0, -1, 0};

    void describe(Fields& f);
};

struct PointLight {
    static constexpr auto type_name = "point";
    static constexpr auto doc = "Shines to all sides, and falls as 1/d².";

    glm::dvec3 position{0};
    std::optional<double> range{};

    void describe(Fields& f);
};

struct SpotLight : PointLight {
    static constexpr auto type_name = "spot";
    static constexpr auto doc = "A point light that shines in a cone.";

    glm::dvec3 direction{0, -1, 0};
    double inner_angle = 0;
    double outer_angle = 45;

    void describe(Fields& f);
};

enum class ShadowKind { none, best, map, cascaded, paraboloid, volume, planar, blob, baked };

struct Light {
    std::variant<AmbientLight, DirectionalLight, PointLight, SpotLight> type{};
    std::string name{};
    WrittenColor color{};
    double intensity = 1;
    ShadowKind shadow = ShadowKind::none;
    double size = 0;
    std::optional<int> shadow_resolution{};
    SourceLocation location{};

    const PointLight* positioned() const;  // Null unless it is a point or spot light.
    bool is_ambient() const { return std::holds_alternative<AmbientLight>(type); }
    glm::dvec3 radiance() const { return glm::dvec3(color.linear) * intensity; }
    void describe(Fields& f);
};

struct Environment {
    FileRef file{};
    std::optional<glm::vec3> color{};
    double intensity = 1;
    double rotation = 0;  // Degrees.
    bool shadows = false;

    bool is_studio() const { return file.empty() && !color; }
    void describe(Fields& f);
};

}  // namespace tintype
