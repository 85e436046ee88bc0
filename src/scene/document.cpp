#include "scene/document.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "scene/reader.hpp"
#include "scene/scene.hpp"
#include "scene/shadertoy_export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tintype {
namespace {

Failure bad_value(const Json& value, std::string pointer, std::string message, std::string hint = {}) {
    return bad_input({value.origin().of_value(), std::move(pointer), std::move(message), std::move(hint)});
}

void check_is_readable_scene(const Json& json) {
    if (json.object() == nullptr)
        throw bad_value(json, "", fmt::format("a scene is a JSON object, not {}", json.kind()),
                        "the smallest scene is {}");
    const Json* version = json.find("version");
    if (version != nullptr && version->number() != nullptr && *version->number() > scene_format_version)
        throw bad_value(*version, "/version",
                        fmt::format("the scene is of format version {}, and this tintype reads up to version {}",
                                    *version->number(), scene_format_version),
                        "upgrade tintype");
}

Source source_of_file(const Path& path, Inputs& inputs) {
    inputs.record(path, "");
    std::string text = read_file(path, limits::scene_bytes);
    inputs.record(path, content_hash(text));
    return {path, path.parent_path(), std::move(text)};
}

// `chain` holds the files that extend this one.
Json parse_and_extend(Source source, Inputs& inputs, Diagnostics& errors, std::vector<Path> chain) {
    const auto shared = std::make_shared<const Source>(std::move(source));
    // The parser would take a NUL for the end, and ignore the rest.
    if (const std::size_t nul = shared->text.find('\0'); nul != std::string::npos)
        throw bad_input({.where = Origin{shared, static_cast<std::uint32_t>(nul)}.of_value(),
                         .message = "invalid JSON: a NUL byte, as in UTF-16 or a binary file",
                         .hint = "the file must be JSON, saved as UTF-8"});
    Json json = parse_json(shared, errors);
    if (is_shadertoy_export(json)) return scene_of_shadertoy_export(json);
    check_is_readable_scene(json);
    const Json* extends = json.find("extends");
    if (extends == nullptr) return json;
    if (extends->string() == nullptr || extends->string()->empty())
        throw bad_value(*extends, "/extends", "expected the path of a scene");

    const FileRef base = file_named_by(*extends, "/extends");
    const bool is_cycle =
        std::ranges::any_of(chain, [&](const Path& file) { return resolved(file) == resolved(base.path); });
    chain.push_back(base.path);
    if (is_cycle)
        throw bad_value(*extends, "/extends",
                        "these scenes extend each other in a cycle: " + join({chain.begin(), chain.end()}, " -> "));
    if (chain.size() > limits::extends_depth)
        throw bad_value(*extends, "/extends",
                        fmt::format("the chain is longer than the limit of {} files", limits::extends_depth));
    Json merged =
        base.blaming([&] { return parse_and_extend(source_of_file(base.path, inputs), inputs, errors, chain); });
    json.erase("extends");
    merge_patch(merged, json);
    return merged;
}

Json default_tonemap() {
    return Json::Object{{"type", "tonemap"}, {"curve", "neutral"}};
}

// A macro's 2.0 becomes "2.0", which stays a float wherever the scene is written or hashed.
void quote_whole_floats(Json::Object& macros) {
    for (auto& [name, value] : macros) {
        if (!value.has_point() || *value.number() != std::floor(*value.number())) continue;
        const Origin origin = value.origin();
        value = fmt::format("{:.1f}", *value.number());
        value.set_origin(origin);
    }
}

// `is_map` tells that the keys are the user's own names.
void quote_float_macros(Json& value, bool is_map = false) {
    if (Json::Array* items = value.array())
        for (Json& item : *items) quote_float_macros(item);
    if (value.object() == nullptr) return;
    for (auto& [key, member] : *value.object()) {
        const std::string_view field = is_map ? std::string_view() : key;
        if (field == "defines" && member.object() != nullptr)
            quote_whole_floats(*member.object());
        else if (field != "uniforms")
            quote_float_macros(member, field == "materials" || field == "compute");
    }
}

}  // namespace

Document load_document(const Path& path, Inputs& inputs) {
    Document document;
    document.json = parse_and_extend(source_of_file(path, inputs), inputs, document.errors, {path});
    return document;
}

Document load_document(Source source, Inputs& inputs) {
    Document document;
    document.json = parse_and_extend(std::move(source), inputs, document.errors, {});
    return document;
}

Json from_command_line(Json value, std::string option) {
    value.set_all_origins({std::make_shared<const Source>(Source{.name = std::move(option), .has_lines = false})});
    return value;
}

Document document_for_model(const Path& model, Document pattern) {
    Json& json = pattern.json;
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
    if (json.find("effects") == nullptr) set("/effects", Json::Array{default_tonemap()});
    return pattern;
}

void settle_default_tonemap(Json& scene, const Path& model, bool wants_linear_light) {
    Json::Array* effects = scene.find("effects") != nullptr ? scene.find("effects")->array() : nullptr;
    if (effects == nullptr || effects->empty() || effects->front().origin().of_value().file != model.string()) return;
    const auto is_a = [](const char* type) {
        return [type](const Json& effect) {
            const Json* name = effect.object() != nullptr ? effect.find("type") : &effect;
            return name != nullptr && name->string() != nullptr && lowercase(*name->string()) == type;
        };
    };
    if (effects->front() == default_tonemap() &&
        (wants_linear_light || std::ranges::count_if(*effects, is_a("tonemap")) > 1))
        effects->erase(effects->begin());
    else
        std::ranges::stable_partition(*effects, is_a("bloom"));
}

Document document_for_shader(const Path& shader, bool is_shadertoy, Document pattern) {
    Json& json = pattern.json;
    json.set_origin(from_command_line({}, shader).origin());
    const Json* image = json.find("image");
    if (image == nullptr || image->find("samples") == nullptr)
        apply_change(json, {"/image/samples", from_command_line(1, shader)});
    if (json.find("effects") == nullptr) json.set("effects", from_command_line(Json::Array{}, shader));
    // First, so that the template's effects work on it.
    const Json effect = Json::Object{{"type", is_shadertoy ? "shadertoy" : "glsl"},
                                     {is_shadertoy ? "image" : "fragment", shader.string()}};
    if (Json::Array* effects = json.find("effects")->array())
        effects->insert(effects->begin(), from_command_line(effect, shader));
    return pattern;
}

std::vector<std::string> variant_names(const Json& document) {
    std::vector<std::string> names;
    const Json* variants = document.find("variants");
    if (variants == nullptr || variants->object() == nullptr) return names;
    if (variants->object()->size() > limits::variants)
        throw bad_value(*variants, "/variants", fmt::format("more variants than the limit of {}", limits::variants));
    for (const auto& [name, changes] : *variants->object()) {
        if (name.empty() || name.find_first_of("/\\") != std::string::npos || printable(name) != name)
            throw bad_input({changes.origin().of_key(), child_pointer("/variants", name),
                             "a variant's name is part of a file's name, so it cannot be empty or hold a slash or a "
                             "control character"});
        names.push_back(name);
    }
    return names;
}

Json customize(const Json& document, const std::string& variant, const std::vector<Change>& changes,
               Diagnostics& errors) {
    Json json = document;
    const auto apply = [&](const Change& change) {
        try {
            apply_change(json, change);
        } catch (const Failure& failure) {
            errors.push_back(failure.diagnostics().front());
        }
    };
    if (!variant.empty())
        if (const Json::Object* members = document.find("variants")->find(variant)->object())
            for (const auto& [pointer, value] : *members) apply({pointer, value});
    for (const Change& change : changes) apply(change);
    quote_float_macros(json);
    if (const Json* extends = json.find("extends"))
        errors.push_back({extends->origin().of_key(), "/extends", "cannot be set by a variant or on the command line"});
    return json;
}

}  // namespace tintype
