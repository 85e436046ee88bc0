#include "scene/material_patch.hpp"

#include "base/slots.hpp"
#include "scene/material_maps.hpp"

#include <algorithm>

namespace tintype {

void adapt_to_patch(Fields& fields, Material& material) {
    for (Field& field : fields.fields) field.needed_keys.clear();
    for (const auto& [key, map] : maps_of(material)) {
        const form::Flag keeps{[target = map](bool is_kept) {
            if (!is_kept) target->reset();
        }};
        std::get<form::Either>(std::ranges::find(fields.fields, key, &Field::key)->slot.form).forms.push_back({keeps});
    }
}

Slot material_patches_slot(std::vector<MaterialPatch>& patches) {
    const auto insert = [&patches](const std::string& pattern) {
        MaterialPatch& patch = patches.emplace_back(MaterialPatch{pattern});
        const auto scratch = std::make_shared<Material>();
        Slot slot = slot::typed_from("material", true, [scratch]() -> Material& { return *scratch; });
        std::get<form::Typed>(slot.form).shared = [scratch, &patch](Fields& fields) {
            scratch->describe(fields);
            adapt_to_patch(fields, *scratch);
            fields.keep_location(patch.location);
            fields.keep_json(patch.changes);
        };
        return slot;
    };
    return {form::Map{insert}};
}

}  // namespace tintype
