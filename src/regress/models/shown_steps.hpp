#pragma once

#include "world/model/model.hpp"

namespace tintype {

// The quantization of a model's meshes: what its file declares, or else what the values betray. Those may have few
// decimal digits, or lie on the lattice of a compressed file that they have passed through.
class ShownSteps {
public:
    ShownSteps(const Model& model, bool may_be_text);

    const Quantization& of(const Mesh& mesh);
    double coarsest_weight() const { return weight_; }

private:
    bool may_be_text_;
    double decimal_position_ = 0, decimal_uv_ = 0, weight_ = 0;
    std::map<const Mesh*, Quantization> meshes_;
};

}  // namespace tintype
