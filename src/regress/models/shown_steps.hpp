#pragma once

#include "world/model/model.hpp"

namespace tintype {

// The quantization of a model's meshes: what its file declares, or else what the values betray. Those may have few
// decimal digits, or lie on the lattice of a compressed file that they have passed through.
std::map<const Mesh*, Quantization> shown_steps(const Model& model, bool may_be_text);

}  // namespace tintype
