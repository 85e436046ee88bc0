#include "base/text.hpp"
#include "fuzz.hpp"
#include "scene/format/document.hpp"
#include "scene/format/read_scene.hpp"

// The input is a scene, then any scenes that extend it, with a form feed before each.
void tintype::parse(const std::string& bytes) {
    Json document = Json::Object{};
    for (const std::string& text : split(bytes, '\f')) {
        const Json patch = parse_json({.name = "scene.json", .text = text});
        require(parse_json({.text = to_pretty_json(patch)}) == patch);
        if (patch.object() == nullptr) return;
        merge_patch(document, patch);
    }
    read_scene(document);
    document.erase("extends");
    Inputs inputs;
    const Document loaded = load_document(Source{.name = "scene.json", .text = to_compact_json(document)}, inputs);
    for (const std::string& variant : loaded.variant_names) {
        Diagnostics errors;
        read_scene(apply_overrides(loaded, variant, {}, errors));
    }
}
