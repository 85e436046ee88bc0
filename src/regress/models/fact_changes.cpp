#include "regress/models/fact_changes.hpp"

#include "base/text.hpp"
#include "batch/run/console.hpp"
#include "regress/models/bounds_change.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

// Files may repeat a name, or give none.
template <class Item>
std::map<std::string, const Item*> by_unique_name(const std::vector<Item>& items, const auto& name_of) {
    std::map<std::string, const Item*> all;
    std::map<std::string, int> counts;
    for (const Item& item : items) {
        const std::string& name = std::invoke(name_of, item);
        const int count = ++counts[name];
        all[name.empty() ? fmt::format("(unnamed {})", count)
            : count > 1  ? fmt::format("{} ({})", name, count)
                         : name] = &item;
    }
    return all;
}

struct NameChanges {
    std::vector<std::string> gone, added;
};

NameChanges name_changes(const auto& before, const auto& after, const auto& name_of) {
    const auto old = by_unique_name(before, name_of), now = by_unique_name(after, name_of);
    NameChanges changes;
    for (const auto& [name, item] : old)
        if (!now.contains(name)) changes.gone.push_back(name);
    for (const auto& [name, item] : now)
        if (!old.contains(name)) changes.added.push_back(name);
    return changes;
}

std::string part_changes(const ModelFacts::Part& before, const ModelFacts::Part& after) {
    std::vector<std::string> texts;
    const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
    if (const std::string old = join(before.materials, ", "), now = join(after.materials, ", "); old != now)
        texts.push_back(fmt::format("materials {}, was {}", shown(now), shown(old)));
    if (before.triangles != after.triangles)
        texts.push_back(fmt::format("triangles {}, was {}", after.triangles, before.triangles));
    if (before.is_visible != after.is_visible)
        texts.push_back(fmt::format("visible {}, was {}", after.is_visible, before.is_visible));
    return join(texts, "; ");
}

}  // namespace

std::vector<FactChange> fact_changes(const ModelFacts& before, const ModelFacts& after, const ContentChanges& content) {
    constexpr std::size_t most_listed = 6, most_changed_parts = 4;
    std::vector<FactChange> changes;
    const auto add_list = [&](const std::string& heading, const std::vector<std::string>& names, bool fails = false) {
        if (!names.empty()) changes.push_back({heading + ": " + short_list(names, most_listed), fails});
    };
    if (const std::string text = bounds_change(before.bounds, after.bounds); content.has_other_shape && !text.empty())
        changes.push_back({text, true});
    for (const std::string& line : content.lines) changes.push_back({line, true});
    const NameChanges variants = name_changes(before.variants, after.variants, std::identity());
    add_list("variants lost", variants.gone, true);

    // A name that is gone is no loss while all that it named is still there.
    if (after.triangles > before.triangles || (after.triangles < before.triangles && content.has_other_shape))
        changes.push_back({fmt::format("triangles: {}, was {}", after.triangles, before.triangles)});
    const NameChanges parts = name_changes(before.parts, after.parts, &ModelFacts::Part::name);
    add_list(content.has_other_shape ? "parts lost or renamed" : "parts renamed or merged", parts.gone);
    add_list("parts added", parts.added);
    const auto old_parts = by_unique_name(before.parts, &ModelFacts::Part::name);
    std::size_t changed_parts = 0;
    for (const auto& [name, part] : by_unique_name(after.parts, &ModelFacts::Part::name)) {
        if (!content.has_other_shape || !old_parts.contains(name)) continue;
        const std::string text = part_changes(*old_parts.at(name), *part);
        if (!text.empty() && ++changed_parts <= most_changed_parts)
            changes.push_back({fmt::format("part {}: {}", name, text)});
    }

    const NameChanges materials = name_changes(before.materials, after.materials, &Material::name);
    const bool has_same_looks = !content.has_other_shape && !content.has_other_materials && variants.gone.empty();
    add_list(has_same_looks ? "materials renamed or merged" : "materials lost or renamed", materials.gone);
    add_list("materials added", materials.added);
    const NameChanges clips = name_changes(before.clips, after.clips, &ModelFacts::Clip::name);
    if (after.clips.size() > before.clips.size() || !content.lines.empty()) add_list("clips added", clips.added);
    add_list("variants added", variants.added);
    if (after.cameras.size() > before.cameras.size())
        add_list("cameras added", name_changes(before.cameras, after.cameras, std::identity()).added);
    return changes;
}

}  // namespace tintype
