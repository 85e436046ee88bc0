#pragma once

#include "trace/scene.hpp"

namespace tintype::trace {

struct Photon {
    glm::vec3 position;
    glm::vec3 face;
    glm::vec3 power;
    float rounding;  // See Point.
    float radius = 0;
};

// Estimates light from the density of photons: Jensen, "Global Illumination using Photon Maps", 1996. Each photon is
// spread as far as its nearest neighbours lie, so a focus stays sharp and faint light is smooth.
class PhotonMap {
public:
    explicit PhotonMap(std::vector<Photon> photons = {});

    bool empty() const { return photons_.empty(); }

    // The light that a white Lambertian surface reflects.
    glm::vec3 light_at(const Point& point, const Scene& scene) const;

private:
    struct Node {
        glm::vec3 low{infinity}, high{-infinity};
        std::uint32_t first = 0, count = 0;
        std::uint32_t second_child = 0;  // The first follows it. A leaf has none.
    };
    struct Neighbours;

    void build(std::uint32_t first, std::uint32_t count);
    void find_neighbours(std::uint32_t index, glm::vec3 position, Neighbours& neighbours) const;
    void fit_boxes();

    std::vector<Photon> photons_;
    std::vector<Node> nodes_;
};

}  // namespace tintype::trace
