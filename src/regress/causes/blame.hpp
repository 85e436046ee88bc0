#pragma once

#include "batch/run/runner.hpp"

namespace tintype {

struct ObjectShare {
    std::string name;  // An object's label, or "background".
    std::string part;  // This and the next are empty unless the object is a model.
    std::string material;
    double share;  // Its fraction of the changed pixels, from 0 to 1.
};

// The objects, or the parts of models, that cover the changed pixels in the new image, the largest share first.
std::vector<ObjectShare> blame_objects(const Raster<std::uint8_t>& changed, const PartImage& parts);

// The same for a job's rendering, which it may draw again. There are none if the image shows no object where the
// scene's camera sees it.
std::vector<ObjectShare> blame_shown_objects(const ActiveJob& active, const Rendering& rendering,
                                             const Raster<std::uint8_t>& changed);

// "chair, part Seat, material fabric: 94% of the change; floor: 6%".
std::string blame_text(const std::vector<ObjectShare>& shares);

}  // namespace tintype
