#include "scene/format/document.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "scene/format/reader.hpp"
#include "scene/hosts/shadertoy_export.hpp"
#include "scene/scene.hpp"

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
    Json json = parse_text(std::move(source), errors);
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
    Json merged = base.with_error_location(
        [&] { return parse_and_extend(source_of_file(base.path, inputs), inputs, errors, chain); });
    json.erase("extends");
    merge_patch(merged, json);
    return merged;
}

bool is_effect_of_type(const Json& effect, std::string_view type) {
    const Json* name = effect.object() != nullptr ? effect.find("type") : &effect;
    return name != nullptr && name->string() != nullptr && lowercase(*name->string()) == type;
}

// The default tone mapping is the first effect, and the command line has appended its own. Another `tonemap` replaces
// the default, and a linear output drops it, unless it was edited. `bloom` works on linear light, so it moves in front.
void arrange_default_tonemap(Json::Array& effects, bool wants_linear_light) {
    const auto is_tonemap = [](const Json& effect) { return is_effect_of_type(effect, "tonemap"); };
    if (effects.front() == default_tonemap() && (wants_linear_light || std::ranges::count_if(effects, is_tonemap) > 1))
        effects.erase(effects.begin());
    else
        std::ranges::stable_partition(effects, [](const Json& effect) { return is_effect_of_type(effect, "bloom"); });
}

// Turns a macro's 2.0 into the string "2.0", so that it stays a GLSL float when the scene is written out or hashed.
void quote_whole_floats(Json::Object& macros) {
    for (auto& [name, value] : macros)
        if (value.has_decimal_point() && *value.number() == std::floor(*value.number()))
            value = with_origin(fmt::format("{:.1f}", *value.number()), value.origin());
}

// `is_map` means that the object's keys are names that the user chose, not fields.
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

void collect_used_materials(std::string_view key, const Json& value, std::set<std::string>& names) {
    if (value.string() != nullptr && (key == "material" || key.ends_with("/material"))) names.insert(*value.string());
    if (const Json::Array* items = value.array())
        for (const Json& item : *items) collect_used_materials("", item, names);
    if (const Json::Object* members = value.object())
        for (const Json::Member& member : *members) collect_used_materials(member.key, member.value, names);
}

// Moves the variants out of the JSON. Throws bad input for a variant name that cannot be part of a file name.
void take_variants(Document& document) {
    Json* variants = document.json.find("variants");
    if (variants == nullptr || variants->object() == nullptr) return;
    if (variants->object()->size() > limits::variants)
        throw bad_value(*variants, "/variants", fmt::format("more variants than the limit of {}", limits::variants));
    for (const auto& [name, changes] : *variants->object()) {
        if (name.empty() || name.find_first_of("/\\") != std::string::npos || printable(name) != name)
            throw bad_input({changes.origin().of_key(), child_pointer("/variants", name),
                             "a variant's name is part of a file's name, so it cannot be empty or hold a slash or a "
                             "control character"});
        document.variant_names.push_back(name);
        std::vector<Change>& listed = document.variants[name];
        if (const Json::Object* members = changes.object())
            for (const auto& [pointer, value] : *members) listed.push_back({pointer, value});
    }
    // Variants that are not objects stay in the JSON, for the reader to report.
    std::erase_if(*variants->object(), [](const Json::Member& variant) { return variant.value.object() != nullptr; });
}

Document make_document(Source source, Inputs& inputs, std::vector<Path> chain) {
    Document document;
    document.json = parse_and_extend(std::move(source), inputs, document.errors, std::move(chain));
    collect_used_materials("", document.json, document.used_materials);
    take_variants(document);
    return document;
}

}  // namespace

Document load_document(const Path& path, Inputs& inputs) {
    return make_document(source_of_file(path, inputs), inputs, {path});
}

Document load_document(Source source, Inputs& inputs) {
    return make_document(std::move(source), inputs, {});
}

Json default_tonemap() {
    return Json::Object{{"type", "tonemap"}, {"curve", "neutral"}};
}

Json parse_text(Source source, Diagnostics& errors) {
    const auto shared = std::make_shared<const Source>(std::move(source));
    // The parser would treat a NUL as the end of the text, and ignore the rest.
    if (const std::size_t nul = shared->text.find('\0'); nul != std::string::npos)
        throw bad_input({.where = Origin{shared, static_cast<std::uint32_t>(nul)}.of_value(),
                         .message = "invalid JSON: a NUL byte, as in UTF-16 or a binary file",
                         .hint = "the file must be JSON, saved as UTF-8"});
    return parse_json(shared, errors);
}

Json from_command_line(Json value, std::string option) {
    value.set_all_origins({std::make_shared<const Source>(Source{.name = std::move(option), .has_lines = false})});
    return value;
}

Json apply_overrides(const Document& document, const std::string& variant, const std::vector<Change>& changes,
                     Diagnostics& errors, bool wants_linear_light) {
    Json json = document.json;
    Patcher patcher(json);
    bool has_default_tonemap = document.has_default_tonemap;
    const auto apply = [&](const Change& change) {
        try {
            const std::string pointer = patcher.apply(change);
            if (pointer == "/effects" || pointer == "/effects/0") has_default_tonemap = false;
        } catch (const Failure& failure) {
            errors.push_back(failure.diagnostics().front());
        }
    };
    if (!variant.empty()) std::ranges::for_each(document.variants.at(variant), apply);
    for (const Change& change : changes) apply(change);
    if (has_default_tonemap) arrange_default_tonemap(*json.find("effects")->array(), wants_linear_light);
    quote_float_macros(json);
    if (const Json* extends = json.find("extends"))
        errors.push_back({extends->origin().of_key(), "/extends", "cannot be set by a variant or on the command line"});
    return json;
}

Diagnostics unused_materials(const Document& document, const Json& customized) {
    const Json* materials = customized.find("materials");
    if (materials == nullptr) return {};
    std::set<std::string> used_by_job;
    collect_used_materials("", customized, used_by_job);
    Diagnostics warnings;
    for (const auto& [name, material] : *materials->object()) {
        const std::shared_ptr<const Source>& source = material.origin().source;
        const bool is_inherited = source && source->has_lines && source != document.json.origin().source;
        if (is_inherited || document.used_materials.contains(name) || used_by_job.contains(name)) continue;
        if (warnings.size() == limits::warnings) break;
        warnings.push_back(SourceLocation{material.origin(), child_pointer("/materials", name)}.warning(
            "no object uses this material",
            fmt::format(R"(give an object "material": {}, or remove it)", in_quotes(name))));
    }
    return warnings;
}

}  // namespace tintype
