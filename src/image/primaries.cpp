#include "image/primaries.hpp"

namespace tintype {
namespace {

glm::dvec3 xyz_of(glm::dvec2 xy) {
    return {xy, 1 - xy.x - xy.y};
}

glm::dmat3 diagonal(glm::dvec3 values) {
    return {values.x, 0, 0, 0, values.y, 0, 0, 0, values.z};
}

// To the cone responses of the Bradford transform, scaled so that white is 1 in each.
glm::dmat3 to_adapted_cones(const Primaries& primaries) {
    constexpr glm::dmat3 bradford(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
    const glm::dmat3 columns(xyz_of(primaries.red), xyz_of(primaries.green), xyz_of(primaries.blue));
    const glm::dvec3 white = xyz_of(primaries.white);
    return diagonal(1.0 / (bradford * white)) * bradford * columns * diagonal(glm::inverse(columns) * white);
}

}  // namespace

std::optional<glm::dmat3> to_srgb_primaries(const Primaries& primaries) {
    const glm::dmat3 matrix = glm::inverse(to_adapted_cones({})) * to_adapted_cones(primaries);
    const double volume = std::abs(glm::determinant(matrix));
    return primaries.white.y > 0 && volume > 1e-3 && volume < 1e3 ? std::optional(matrix) : std::nullopt;
}

}  // namespace tintype
