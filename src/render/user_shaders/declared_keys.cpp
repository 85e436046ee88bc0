#include "render/user_shaders/declared_keys.hpp"

#include "base/text.hpp"
#include "scene/format/read_scene.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

void add_flattened(const Setting& setting, std::vector<Setting>& result) {
    const auto& [key, value, location] = setting;
    const Json::Array* items = value.array();
    if (const Json::Object* members = value.object()) {
        for (const auto& [name, member] : *members)
            add_flattened(
                {fmt::format("{}.{}", key, name), member, {member.origin(), child_pointer(location.pointer, name)}},
                result);
    } else if (items != nullptr && !items->empty() && items->front().object() != nullptr) {
        for (std::size_t i = 0; i < items->size(); ++i)
            add_flattened({fmt::format("{}[{}]", key, i),
                           (*items)[i],
                           {(*items)[i].origin(), child_pointer(location.pointer, i)}},
                          result);
    } else {
        result.push_back(setting);
    }
}

}  // namespace

std::vector<Setting> flattened(const std::vector<Setting>& uniforms) {
    std::vector<Setting> result;
    for (const Setting& setting : uniforms) add_flattened(setting, result);
    return result;
}

void DeclaredKeys::expect(const std::string& key, const SourceLocation& location) {
    entries_.try_emplace(location.pointer, Entry{location, key});
}

void DeclaredKeys::offer(const std::string& key, const SourceLocation& location, const ShaderInterface& shader) {
    Entry& entry = entries_.try_emplace(location.pointer, Entry{location}).first->second;
    if (entry.is_declared) return;
    const std::vector<std::string> names = split(without_indices(key), '.');
    const auto missing =
        std::ranges::find_if(names, [&](const std::string& name) { return !shader.input_names().contains(name); });
    entry.is_declared = missing == names.end();
    if (entry.is_declared) return;
    entry.missing = *missing;
    if (entry.shaders.insert(&shader).second)
        entry.names.insert(shader.input_names().begin(), shader.input_names().end());
}

void DeclaredKeys::check() const {
    constexpr std::size_t most_errors = 20;
    Diagnostics errors;
    for (const auto& [pointer, entry] : entries_) {
        if (entry.is_declared || errors.size() == most_errors) continue;
        errors.push_back(entry.location.error(
            (entry.shaders.size() == 1 ? "the shader declares no input named " : "no shader declares an input named ") +
                in_quotes(entry.missing),
            entry.shaders.empty() ? "only shaders of your own take uniforms"
                                  : suggest(entry.missing, {entry.names.begin(), entry.names.end()})));
    }
    throw_if_any(std::move(errors));
}

}  // namespace tintype
