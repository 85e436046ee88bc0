#include "base/sampling.hpp"
#include "world/import/common/polygons.hpp"

#include <doctest/doctest.h>

#include <numbers>

namespace tintype::polygon_tests {

using Outline = std::vector<glm::dvec3>;

// Triangles that all keep the winding, and together have the polygon's area, cover it exactly once.
void check_cover(const Outline& outline) {
    Triangulator triangulator;
    const std::vector<std::uint32_t>& corners = triangulator.split(outline);
    REQUIRE(corners.size() == 3 * (outline.size() - 2));
    double area = 0;
    for (std::size_t i = 0; i < corners.size(); i += 3)
        area += std::abs(left_turn(outline[corners[i]], outline[corners[i + 1]], outline[corners[i + 2]]));
    CHECK(area == doctest::Approx(std::abs(polygon_normal(outline).z)).epsilon(1e-9));
}

glm::dvec3 polar(double radius, double turns) {
    return {radius * std::cos(2 * std::numbers::pi * turns), radius * std::sin(2 * std::numbers::pi * turns), 0};
}

TEST_CASE("large concave polygons are covered exactly") {
    constexpr int count = 4000;
    RandomNumbers random(1);
    Outline star, spiral, comb{{count / 2.0, -1, 0}};
    for (int i = 0; i < count; ++i) {
        star.push_back(polar(0.3 + random.next(), double(i) / count));
        const double turns = 20.0 * std::min(i, count - 1 - i) / count;
        spiral.push_back(polar(turns + (i < count / 2 ? 1.5 : 1), turns));
        comb.emplace_back((count - i) >> 1, (i + 1) % 4 < 2 ? 0 : 5, 0);
    }
    comb.emplace_back(0, -1, 0);
    for (Outline outline : {star, spiral, comb}) {
        check_cover(outline);
        std::ranges::reverse(outline);
        check_cover(outline);
    }
}

TEST_CASE("a polygon may reach its hole by an edge there and back") {
    check_cover(
        {{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0}, {0, 0, 0}, {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}});
}

}  // namespace tintype::polygon_tests
