#include "regress/fact_changes.hpp"

#include "base/text.hpp"
#include "regress/bounds_change.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

// What is compared of one kind of item: for each name, some values by their labels.
using Descriptions = std::map<std::string, std::map<std::string, std::string>>;

std::string short_list(std::vector<std::string> texts) {
    constexpr std::size_t most = 6;
    const std::size_t more = texts.size() - std::min(texts.size(), most);
    texts.resize(texts.size() - more);
    return join(texts, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

// Files may repeat a name, or give none.
std::map<std::string, std::string>& new_entry(Descriptions& all, std::map<std::string, int>& counts,
                                              const std::string& name) {
    const int count = ++counts[name];
    return all[name.empty() ? fmt::format("(unnamed {})", count)
               : count > 1  ? fmt::format("{} ({})", name, count)
                            : name];
}

Descriptions describe_parts(const ModelFacts& facts) {
    Descriptions all;
    std::map<std::string, int> counts;
    for (const ModelFacts::Part& part : facts.parts)
        new_entry(all, counts, part.name) = {{"triangles", std::to_string(part.triangles)},
                                             {"materials", join(part.materials, ", ")},
                                             {"visible", part.is_visible ? "true" : "false"}};
    return all;
}

Descriptions describe_materials(const ModelFacts& facts) {
    Descriptions all;
    for (const MaterialPtr& material : facts.materials) {
        const Json record = material_record(*material);
        for (const auto& [key, value] : *record.object())
            all[material->name][key] =
                value.string() != nullptr ? *value.string() : replace_all(to_compact_json(value), "\"", "");
    }
    return all;
}

// A re-export renames and reorders images, so each is known by its first use.
Descriptions describe_textures(const ModelFacts& facts) {
    Descriptions all;
    for (const ModelFacts::Image& image : facts.textures)
        all[image.uses.front()] = {{"size", fmt::format("{}x{}", image.size.x, image.size.y)},
                                   {"bytes", std::to_string(image.file.bytes.size())}};
    return all;
}

Descriptions describe_clips(const ModelFacts& facts) {
    Descriptions all;
    std::map<std::string, int> counts;
    for (const auto& [name, seconds] : facts.clips)
        new_entry(all, counts, name) = {{"length", fmt::format("{:.3g} s", seconds)}};
    return all;
}

Descriptions describe_names(const std::vector<std::string>& names) {
    Descriptions all;
    std::map<std::string, int> counts;
    for (const std::string& name : names) new_entry(all, counts, name);
    return all;
}

std::string value_changes(std::map<std::string, std::string> before, std::map<std::string, std::string> after) {
    for (const auto& [label, value] : before) after.try_emplace(label);
    std::vector<std::string> texts;
    const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
    for (const auto& [label, value] : after)
        if (before[label] != value)
            texts.push_back(fmt::format("{} {}, was {}", label, shown(value), shown(before[label])));
    return join(texts, "; ");
}

void add_changes(std::vector<FactChange>& changes, const std::string& noun, const Descriptions& before,
                 const Descriptions& after, bool loss_fails) {
    constexpr std::size_t most_changed = 4;
    std::vector<std::string> lost, added, changed;
    for (const auto& [name, values] : before)
        if (!after.contains(name)) lost.push_back(name);
    for (const auto& [name, values] : after) {
        if (!before.contains(name))
            added.push_back(name);
        else if (const std::string text = value_changes(before.at(name), values); !text.empty())
            changed.push_back(fmt::format("{} {}: {}", noun, name, text));
    }
    if (!lost.empty()) changes.push_back({fmt::format("{}s lost: {}", noun, short_list(lost)), loss_fails});
    if (!added.empty()) changes.push_back({fmt::format("{}s added: {}", noun, short_list(added))});
    for (std::size_t i = 0; i < std::min(changed.size(), most_changed); ++i) changes.push_back({changed[i]});
    if (changed.size() > most_changed)
        changes.push_back({counted(std::int64_t(changed.size() - most_changed), "more " + noun) + " changed"});
}

}  // namespace

std::vector<FactChange> fact_changes(const ModelFacts& before, const ModelFacts& after) {
    std::vector<FactChange> changes;
    if (const std::string text = bounds_change(before.bounds, after.bounds); !text.empty())
        changes.push_back({text, true});
    if (before.triangles != after.triangles)
        changes.push_back({fmt::format("triangles: {}, was {}", after.triangles, before.triangles)});
    add_changes(changes, "part", describe_parts(before), describe_parts(after), false);
    add_changes(changes, "material", describe_materials(before), describe_materials(after), false);
    add_changes(changes, "texture", describe_textures(before), describe_textures(after), false);
    add_changes(changes, "clip", describe_clips(before), describe_clips(after), true);
    add_changes(changes, "variant", describe_names(before.variants), describe_names(after.variants), true);
    add_changes(changes, "camera", describe_names(before.cameras), describe_names(after.cameras), false);
    std::ranges::stable_partition(changes, &FactChange::fails);
    return changes;
}

}  // namespace tintype
