#include "scene/format/bare_input.hpp"

#include <algorithm>

namespace tintype {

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
    scene_template.has_default_tonemap = json.find("effects") == nullptr;
    if (scene_template.has_default_tonemap) set("/effects", Json::Array{default_tonemap()});
    return scene_template;
}

Document document_for_shader(const Path& shader, bool is_shadertoy, Document scene_template) {
    Json& json = scene_template.json;
    json.set_origin(from_command_line({}, shader).origin());
    const Json* image = json.find("image");
    if (image == nullptr || image->find("samples") == nullptr)
        apply_change(json, {"/image/samples", from_command_line(1, shader)});
    if (json.find("effects") == nullptr) json.set("effects", from_command_line(Json::Array{}, shader));
    // The shader goes first, so that the template's effects apply to its output.
    const Json effect = Json::Object{{"type", is_shadertoy ? "shadertoy" : "glsl"},
                                     {is_shadertoy ? "image" : "fragment", shader.string()}};
    if (Json::Array* effects = json.find("effects")->array())
        effects->insert(effects->begin(), from_command_line(effect, shader));
    return scene_template;
}

}  // namespace tintype
