#pragma once

#include "trace/math.hpp"

#include <vector>

namespace tintype::trace {

template <class Float, class Vec3>
struct PhotonOf {
    Vec3 position, face, power;
    Float rounding;  // See Points.
    Float radius;
};
using Photon = PhotonOf<float, glm::vec3>;

// Estimates light from the density of photons: Jensen, "Global Illumination using Photon Maps", 1996. Each photon is
// spread as far as its nearest neighbours lie, so a focus stays sharp and faint light is smooth.
class PhotonMap {
public:
    explicit PhotonMap(std::vector<Photon> photons = {});

    bool empty() const { return photons_.empty(); }

    // The photon that counts most at a point, with the light that a white Lambertian surface reflects there as its
    // power. That is 0 if none is near.
    Photon light_at(glm::vec3 position, glm::vec3 face) const;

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
