#pragma once

#include "scene/material.hpp"

namespace tintype {

// Changes to those of a model's materials whose names match a pattern.
struct MaterialPatch {
    std::string pattern{};
    Json changes{};
    SourceLocation location{};
};

// Validates patches by themselves, before any model is read.
Slot material_patches_slot(std::vector<MaterialPatch>& patches);

// Fits the fields of a material to a patch: a map may be `false`, and no key needs another.
void adapt_to_patch(Fields& fields, Material& material);

}  // namespace tintype
