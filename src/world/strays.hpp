#pragma once

#include "world/snapshot.hpp"

namespace tintype {

// The sphere that holds all of a model but a few stray vertices, which lie far outside it.
struct Bulk {
    glm::dvec3 centre;
    double radius;
    std::size_t strays;

    bool contains(glm::dvec3 point) const { return glm::distance(point, centre) <= radius; }
};

// There is none if the model has no strays. `instances` are its meshes.
std::optional<Bulk> find_bulk(std::span<const MeshInstance> instances);

}  // namespace tintype
