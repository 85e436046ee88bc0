#include "render/passes/fragment_list.hpp"

#include <doctest/doctest.h>

#include <algorithm>

namespace tintype {

TEST_CASE("coplanar fragments blend as they were drawn, in whatever order the driver lists them") {
    // Each lies a little behind the one that was drawn before it, but within the slack.
    const std::array<DrawOrder, 4> as_drawn{{{0, 0, 7}, {0, 0, 9}, {0, 1, 2}, {1, 0, 0}}};
    std::array<int, 4> listed{0, 1, 2, 3};
    do {
        std::vector<TranslucentFragment> fragments;
        std::vector<DrawOrder> orders;
        for (const int i : listed) {
            fragments.push_back({0.5F * glm::mat4(1)[i], 0.5F, 0.5F - 1e-6F * float(i), 1e-4F, 0});
            orders.push_back(as_drawn.at(i));
        }
        ImageF image(1, 1, glm::vec4(0));
        blend_fragments(fragments, orders, true, image, {});
        CHECK(image.at(0, 0) == glm::vec4(1, 2, 4, 8) / 16.0F);
    } while (std::ranges::next_permutation(listed).found);
}

}  // namespace tintype
