#pragma once

#include "trace/light.hpp"
#include "trace/scene.hpp"

namespace tintype::trace {

// The triangles that emit, as lights. Where a map makes one uneven, it is quartered until each part is about even, so
// that small bright patches get their share of the samples.
class Emitters {
public:
    Emitters() = default;
    Emitters(const Scene& scene, std::vector<Light>& lights);  // Appends the lights.

    // The index of the light that a point lies on. Paths alone find the emission of a point without one.
    std::optional<std::uint32_t> find(const Hit& hit) const;

private:
    // A node is 0 without a light, 1 more than the index of its light, or the negative index of its first quarter.
    std::vector<int> nodes_{0};
    std::vector<std::uint32_t> roots_;  // For each instance, the node of its first triangle, or 0.
};

}  // namespace tintype::trace
