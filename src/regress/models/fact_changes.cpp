#include "regress/models/fact_changes.hpp"

#include "base/text.hpp"
#include "regress/models/bounds_change.hpp"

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

struct NameChanges {
    std::vector<std::string> gone, added, changed;
};

NameChanges name_changes(const Descriptions& before, const Descriptions& after) {
    NameChanges changes;
    for (const auto& [name, values] : before)
        if (!after.contains(name)) changes.gone.push_back(name);
    for (const auto& [name, values] : after) {
        if (!before.contains(name))
            changes.added.push_back(name);
        else if (const std::string text = value_changes(before.at(name), values); !text.empty())
            changes.changed.push_back(fmt::format("{}: {}", name, text));
    }
    return changes;
}

template <class Item>
Descriptions describe_names(const std::vector<Item>& items, const auto& name_of) {
    std::vector<std::string> names;
    std::ranges::transform(items, std::back_inserter(names), name_of);
    return describe_names(names);
}

}  // namespace

std::vector<FactChange> fact_changes(const ModelFacts& before, const ModelFacts& after, const ContentChanges& content) {
    std::vector<FactChange> changes;
    const auto add_list = [&](const std::string& heading, const std::vector<std::string>& names, bool fails = false) {
        if (!names.empty()) changes.push_back({heading + ": " + short_list(names), fails});
    };
    if (const std::string text = bounds_change(before.bounds, after.bounds); content.has_other_shape && !text.empty())
        changes.push_back({text, true});
    for (const std::string& line : content.lines) changes.push_back({line, true});
    const NameChanges variants = name_changes(describe_names(before.variants), describe_names(after.variants));
    add_list("variants lost", variants.gone, true);

    // A name that is gone is no loss while all that it named is still there.
    if (after.triangles > before.triangles || (after.triangles < before.triangles && content.has_other_shape))
        changes.push_back({fmt::format("triangles: {}, was {}", after.triangles, before.triangles)});
    const NameChanges parts = name_changes(describe_parts(before), describe_parts(after));
    add_list(content.has_other_shape ? "parts lost or renamed" : "parts renamed or merged", parts.gone);
    add_list("parts added", parts.added);
    constexpr std::size_t most_changed = 4;
    for (std::size_t i = 0; content.has_other_shape && i < std::min(parts.changed.size(), most_changed); ++i)
        changes.push_back({"part " + parts.changed[i]});

    const NameChanges materials = name_changes(describe_names(before.materials, &Material::name),
                                               describe_names(after.materials, &Material::name));
    const bool has_same_looks = !content.has_other_shape && !content.has_other_materials && variants.gone.empty();
    add_list(has_same_looks ? "materials renamed or merged" : "materials lost or renamed", materials.gone);
    add_list("materials added", materials.added);
    const NameChanges clips = name_changes(describe_names(before.clips, &ModelFacts::Clip::name),
                                           describe_names(after.clips, &ModelFacts::Clip::name));
    if (after.clips.size() > before.clips.size() || !content.lines.empty()) add_list("clips added", clips.added);
    add_list("variants added", variants.added);
    if (after.cameras.size() > before.cameras.size())
        add_list("cameras added", name_changes(describe_names(before.cameras), describe_names(after.cameras)).added);
    return changes;
}

}  // namespace tintype
