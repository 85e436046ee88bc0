#pragma once

#include "base/fields.hpp"

#include <glm/mat3x3.hpp>

namespace tintype {

struct AmbientLight {
    static constexpr auto type_name = "ambient";
    static constexpr auto doc = "Uniform light that reaches every point from all directions.";

    double size = 0;

    void describe(Fields& f);
};

struct DirectionalLight {
    static constexpr auto type_name = "directional";
    static constexpr auto doc = "Light with parallel rays, like the sun's.";

    glm::dvec3 direction{0, -1, 0};
    double size = 0;  // Degrees.

    void describe(Fields& f);
};

struct PointLight {
    static constexpr auto type_name = "point";
    static constexpr auto doc = "Shines in all directions from a point, and falls off as 1/d² with distance d.";

    glm::dvec3 position{0};
    std::optional<double> range{};
    double size = 0;

    void describe(Fields& f);
};

struct SpotLight {
    static constexpr auto type_name = "spot";
    static constexpr auto doc = "A point light that shines in a cone.";

    glm::dvec3 position{0};
    std::optional<double> range{};
    glm::dvec3 direction{0, -1, 0};
    double inner_angle = 0;
    double outer_angle = 45;
    double size = 0;

    void describe(Fields& f);
};

struct AreaLight {
    static constexpr auto type_name = "area";
    static constexpr auto doc = "A rectangle that shines from one side, and that the camera does not see. From afar on "
                                "its axis, it is as bright as a point light of the same `intensity`.";

    glm::dvec3 position{0};
    glm::dvec3 direction{0, -1, 0};
    glm::dvec3 up{0, 1, 0};
    glm::dvec2 size{1};

    glm::dmat2x3 edges() const;  // Along its width and its height. Their cross product points along `direction`.
    void describe(Fields& f);
};

// The geometry of a light of any kind. An ambient light has neither a position nor a direction.
struct Emitter {
    std::optional<glm::dvec3> position{};
    std::optional<glm::dvec3> direction{};  // The unit vector along which the light travels.
    std::optional<double> range{};
    std::optional<double> cone_angle{};  // Degrees from `direction` at which the light has faded out.
    double size = 0;                     // Its diameter in metres, or in degrees if it has no position.

    double inverse_square_range() const { return range ? std::min(1 / (*range * *range), 1e30) : 0; }

    // (position, 1), or else (the direction toward the light, 0), as in OpenGL.
    glm::dvec4 homogeneous_position() const {
        return position ? glm::dvec4(*position, 1) : glm::dvec4(-direction.value(), 0);
    }
};

// A scene file cannot say `traced`. With `trace`, a snapshot has that for every light that casts a shadow.
enum class ShadowKind { none, best, map, cascaded, paraboloid, volume, planar, blob, baked, traced };

// Code that depends on the kind of light either asks emitter(), or visits `type` with one case for each kind and no
// default. A new kind then fails to compile until each of those handles it, so the kinds do not inherit from each
// other.
struct Light {
    std::variant<AmbientLight, DirectionalLight, PointLight, SpotLight, AreaLight> type{};
    std::string name{};
    WrittenColor color{};
    double intensity = 1;
    ShadowKind shadow = ShadowKind::none;
    bool states_shadow = false;  // Where light is traced, a light casts shadows unless it says otherwise.
    std::optional<int> shadow_resolution{};
    SourceLocation location{};

    Emitter emitter() const;
    // A spot's fade is dot(cone, (direction to the light, 1)), clamped and squared, as in KHR_lights_punctual.
    glm::dvec4 cone() const;
    bool is_ambient() const { return std::holds_alternative<AmbientLight>(type); }
    // It then stands in another place for each sample.
    bool has_soft_shadow() const {
        return shadow != ShadowKind::none && shadow != ShadowKind::baked && shadow != ShadowKind::traced &&
               emitter().size > 0;
    }
    glm::dvec3 radiance() const { return glm::dvec3(color.linear) * intensity; }
    void describe(Fields& f);
};

struct Environment {
    FileRef file{};
    std::optional<glm::vec3> color{};
    double intensity = 1;
    double rotation = 0;  // Degrees.
    bool shadows = false;
    bool baked = false;
    std::optional<glm::dmat3> turn;  // The renderer sets it. It applies after `rotation`.

    bool is_studio() const { return file.empty() && !color; }
    void describe(Fields& f);
};

struct TraceSettings {
    std::optional<int> paths{};
    int bounces = 32;
    bool denoise = true;

    void describe(Fields& f);
};

}  // namespace tintype
