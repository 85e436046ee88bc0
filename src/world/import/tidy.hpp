#pragma once

#include "world/mesh.hpp"

namespace tintype {

// Mends what exporters get wrong: normals that are zero or not of unit length, tangents that are zero, and NaN among
// the other attributes. False when a position is not finite, which nothing can mend.
bool tidy_attributes(Mesh& mesh);

}  // namespace tintype
