#include "scene/format/bare_input.hpp"

#include "glsl/spirv.hpp"
#include "scene/hosts/translations.hpp"

#include <algorithm>

namespace tintype {

namespace {

Json translate(HostInput& input) {
    const std::string_view text = input.files.read(input.path).bytes;
    if (stage_of_file(input.path) == glsl::Stage::vertex) return translate_shader_pair(input);
    if (glsl::is_spirv(text)) return translate_fragment_shader(input);
    if (is_libretro_shader(input.path, text)) return translate_libretro(input);
    if (is_isf(text)) return translate_isf(input);
    return is_gl_transition(text) ? translate_gl_transition(input) : translate_fragment_shader(input);
}

}  // namespace

Document document_for_model(const Path& model, Document scene_template) {
    Json& json = scene_template.json;
    const auto set = [&](std::string pointer, Json value) {
        apply_change(json, {std::move(pointer), from_command_line(std::move(value), model)});
    };
    const auto is_placeholder = [](const Json& object) {
        const Json* name = object.find("name");
        return name != nullptr && *name == Json("model");
    };
    json.set_origin(from_command_line({}, model).origin());
    const Json* objects = json.find("objects");
    if (objects != nullptr && objects->array() != nullptr && std::ranges::any_of(*objects->array(), is_placeholder))
        set("/objects/model/model", model.string());
    else
        set("/objects/-", Json::Object{{"name", "model"}, {"model", model.string()}});
    // An archive may hold an STL file too.
    const Json& object = *std::ranges::find_if(*json.find("objects")->array(), is_placeholder);
    if ((extension_of(model) == ".stl" || extension_of(model) == ".zip") && object.find("up_axis") == nullptr)
        set("/objects/model/up_axis", "auto");
    scene_template.has_default_tonemap = json.find("effects") == nullptr;
    if (scene_template.has_default_tonemap) set("/effects", Json::Array{default_tonemap()});
    return scene_template;
}

Document document_for_shader(HostInput& input, Document scene_template) {
    Json& json = scene_template.json;
    json.set_origin(from_command_line({}, input.path).origin());
    Json keys = from_command_line(translate(input), input.path);
    // What fills the image has no edges to smooth.
    if (keys.find("effects") != nullptr) keys.find("image")->set("samples", from_command_line(1, input.path));
    for (auto& [key, value] : *keys.object()) {
        Json* own = json.find(key);
        if (value == Json(Json::Object{})) continue;
        if (own == nullptr) {
            json.set(key, std::move(value));
        } else if (own->array() != nullptr && value.array() != nullptr) {
            // The shader's effect goes first, so that the template's apply to its output.
            own->array()->insert(key == "effects" ? own->array()->begin() : own->array()->end(), value.array()->begin(),
                                 value.array()->end());
        } else if (own->object() != nullptr && value.object() != nullptr) {
            for (auto& [name, member] : *value.object())
                if (own->find(name) == nullptr) own->set(name, std::move(member));
        }
    }
    return scene_template;
}

}  // namespace tintype
