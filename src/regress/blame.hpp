#pragma once

#include "render/core/rendering.hpp"
#include "world/snapshot.hpp"

namespace tintype {

struct Share {
    std::string name;  // An object's label, or "background".
    double share;      // Of the changed pixels, from 0 to 1.
};

// What lies under the changed pixels now, the largest share first.
std::vector<Share> blame_objects(const Raster<std::uint8_t>& changed, const Raster<std::int32_t>& parts,
                                 const SceneSnapshot& snapshot);

// "crate: 94% of the change; floor: 6%".
std::string blame_text(const std::vector<Share>& shares);

}  // namespace tintype
