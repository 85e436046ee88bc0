#pragma once

#include "trace/light.hpp"

namespace tintype::trace {

// Bounds on where some lights are, and where they shine.
template <class Float, class Int, class Vec3>
struct LightNodeOf {
    Vec3 centre;
    Float radius, power, range;
    // Light leaves within the angle `spread` of `axis`, and fades out over `falloff` more.
    Vec3 axis;
    Float cos_spread, sin_spread, cos_falloff;
    Int first, end;    // The indices of its lights.
    Int second_child;  // The first follows it. A leaf has none.
};
using LightNode = LightNodeOf<float, std::uint32_t, glm::vec3>;

// For choosing one of many lights by how much it may give a point, in logarithmic time: Conty Estevez and Kulla,
// "Importance Sampling of Many Lights with Adaptive Tree Splitting", 2018.
struct LightTree {
    LightTree(LightKind of_kind, std::span<const Light> unsorted);  // At least one.

    LightKind kind;
    std::vector<Light> lights;
    std::vector<std::uint32_t> places;  // Where each of `unsorted` is among them.
    std::vector<LightNode> nodes;       // The first is the root.
};

}  // namespace tintype::trace
