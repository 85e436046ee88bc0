#pragma once

#include "world/model/facts.hpp"

namespace tintype {

// Whether the second model may have come from the first by lossy compression, with no edit besides. That takes changed
// vertices or images, and no change of a kind that compressing never makes.
bool may_be_compressed_copy(const Model& before, const ModelFacts& old_facts, const Model& after,
                            const ModelFacts& new_facts);

}  // namespace tintype
