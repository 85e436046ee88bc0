#include "world/mesh/shapes.hpp"
#include "world/mesh/simplify.hpp"

#include <doctest/doctest.h>

namespace tintype {

TEST_CASE("a coarse sphere has far fewer triangles, and stays near the surface") {
    constexpr double radius = 0.5, tolerance = 0.005;
    const Mesh sphere = build_shape({Sphere{}}, nullptr);
    const std::vector<std::uint32_t> corners = simplified_indices(sphere, tolerance);
    CHECK(corners.size() < sphere.index_count() / 3);
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        const glm::vec3 middle =
            (sphere.positions[corners[i]] + sphere.positions[corners[i + 1]] + sphere.positions[corners[i + 2]]) / 3.0F;
        CHECK(radius - glm::length(middle) < 3 * tolerance);
    }
}

TEST_CASE("hair that is finer than the tolerance keeps all of its triangles") {
    Mesh hair;
    for (int i = 0; i < 100; ++i) {
        const float x = 0.01F * float(i);
        hair.positions.insert(hair.positions.end(), {{x, 0, 0}, {x + 0.001F, 0, 0}, {x, 1, 0}});
    }
    CHECK(simplified_indices(hair, 0.01).size() == hair.index_count());
}

}  // namespace tintype
