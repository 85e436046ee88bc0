#pragma once

#include "world/mesh/bounds.hpp"

#include <string>

namespace tintype {

// Such as "the model is 100 times larger", or "" if the boxes differ by no more than compressing a mesh makes them.
std::string bounds_change(const Bounds& before, const Bounds& after);

}  // namespace tintype
