#pragma once

#include "regress/models/piece_pair.hpp"
#include "regress/models/probes.hpp"

#include <set>

namespace tintype {

struct SurfaceChanges {
    std::vector<std::string> of_parts{};
    std::vector<std::string> of_materials{};
    bool has_other_shape = false;

    // What lies together, for comparing clips.
    std::set<std::pair<MaterialPtr, MaterialPtr>> materials{};
    std::vector<std::array<Probes::Side, 2>> probes{};
    bool has_unprobed_parts = false;
    bool has_same_nodes = false;  // Each piece is equal to one in the node of the same number.
};

// Holds triangles, lines and points against each other, however the files order, split and place them.
SurfaceChanges surface_changes(const ScenePair& scenes);

}  // namespace tintype
