#pragma once

#include "base/fields.hpp"

namespace tintype {

struct Perspective {
    static constexpr auto type_name = "perspective";
    static constexpr auto doc = "Far things look smaller.";

    double fov = 45;

    void describe(Fields& f);
};

struct Orthographic {
    static constexpr auto type_name = "orthographic";
    static constexpr auto doc = "Rays are parallel.";

    std::optional<double> height{};

    void describe(Fields& f);
};

struct Camera {
    std::variant<Perspective, Orthographic> type{};
    std::optional<glm::dvec3> position{};
    std::optional<glm::dvec3> target{};
    glm::dvec3 up{0, 1, 0};
    double azimuth = 30;
    double elevation = 20;
    std::optional<double> near{};
    std::optional<double> far{};
    Place place{};

    void describe(Fields& f);
};

}  // namespace tintype
