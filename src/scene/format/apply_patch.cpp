#include "scene/format/apply_patch.hpp"

#include "base/text.hpp"
#include "scene/format/reader.hpp"

namespace tintype {
namespace {

// What the old and the new type have in common is kept.
void change_type(Material& material, const std::string& name) {
    std::shared_ptr<Material> fresh;
    const Slot slot = material_slot(fresh);
    Fields unused;
    for (const form::Typed::Type& type : std::get<form::Typed>(slot.form).types)
        if (type.name == lowercase(name)) type.describe(unused);
    if (fresh->type.index() == material.type.index()) return;
    if (fresh->lit() != nullptr && material.lit() != nullptr) *fresh->lit() = *material.lit();
    if (fresh->as<GlslMaterial>() != nullptr) material.alpha_mode = AlphaMode::automatic;
    material.type = fresh->type;
}

}  // namespace

void apply_patch(Material& material, const MaterialPatch& patch, Encoding encoding) {
    Json changes = patch.changes.object() != nullptr ? patch.changes : Json::Object{{"type", patch.changes}};
    changes.set_origin(patch.location.origin);
    if (const Json* type = changes.find("type")) change_type(material, *type->string());
    changes.erase("type");

    const Describe describe = [&](Fields& fields) {
        std::visit([&](auto& type) { type.describe(fields); }, material.type);
        material.describe(fields);
        adapt_to_patch(fields, material);
    };
    Reader reader(encoding);
    reader.read(changes, {form::Record{"material", describe}}, patch.location.pointer);
    if (!reader.errors.empty()) {
        Diagnostic error = reader.errors.front();
        error.message = "the material " + in_quotes(material.name) + " is of another type: " + error.message;
        error.hint = R"(add "type": "pbr" to light it, or narrow the pattern)";
        throw bad_input(std::move(error));
    }
    // glTF's materials are opaque unless they say otherwise, which would make the new opacity count for nothing.
    if (changes.find("opacity") != nullptr && changes.find("alpha_mode") == nullptr && material.opacity < 1)
        material.alpha_mode = AlphaMode::automatic;
}

}  // namespace tintype
