#pragma once

#include "world/model/model.hpp"

namespace tintype {

// The quantization of a model's meshes: what its file declares, or else what the values betray. Those may have few
// decimal digits, or lie on the lattice of a compressed file that they have passed through. Round numbers may also be
// a design's dimensions, so they count only if `other`, the model's counterpart, has values that needed rounding.
std::map<const Mesh*, Quantization> shown_steps(const Model& model, bool may_be_text, const Model& other);

}  // namespace tintype
