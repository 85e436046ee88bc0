#pragma once

#include "world/model/model.hpp"

namespace tintype {

// SketchUp writes each face twice, back to back, with a front and a back material. This moves such faces into
// primitives that are drawn from the front only, so that the one which faces the eye is seen.
// It returns, for each primitive of the result, the index of the one that it came from.
std::vector<std::size_t> separate_two_sided_faces(std::vector<Primitive>& primitives);

}  // namespace tintype
