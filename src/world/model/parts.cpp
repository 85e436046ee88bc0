#include "world/model/parts.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "scene/format/apply_patch.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

namespace tintype {
namespace {

[[noreturn]] void refuse_pattern(const auto& patch, const std::vector<std::string>& names, std::string_view noun) {
    constexpr std::size_t most_listed = 40;
    std::vector<std::string> listed;
    std::set<std::string> seen{""};
    for (const std::string& name : names)
        if (seen.insert(name).second && listed.size() < most_listed) listed.push_back(in_quotes(name));
    std::string hint = fmt::format("its {}s are {}", noun, join(listed, ", "));
    if (const std::size_t more = seen.size() - 1 - listed.size(); more > 0)
        hint += fmt::format(" and {} more, which `tintype info` lists", more);
    if (const std::string meant = closest_word(patch.pattern, names); !meant.empty())
        hint = "did you mean " + in_quotes(meant) + "? " + hint;
    patch.location.fail(fmt::format("no {} of the model matches {}", noun, in_quotes(patch.pattern)), hint);
}

// Finds the patterns that a name matches. A scene may have one for each of many names, so they are looked up by the
// plain text with which they start or end, and only those few are tried.
class PatternIndex {
public:
    void add(const std::string& pattern) {
        const std::string_view text = pattern;
        const std::string_view start = text.substr(0, text.find_first_of("*?[\\"));
        const std::string_view end = text.substr(text.find_last_of("*?[]\\") + 1);
        if (start.size() >= end.size())
            by_start_.emplace(start, patterns_.size());
        else
            by_end_.emplace(end, patterns_.size());
        patterns_.push_back(&pattern);
    }

    // In the order in which they were added.
    std::vector<std::size_t> matches(const std::string& name) const {
        std::vector<std::size_t> found;
        const auto try_all = [&](const auto& candidates) {
            for (auto entry = candidates.first; entry != candidates.second; ++entry)
                if (const std::string& pattern = *patterns_[entry->second];
                    pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0)
                    found.push_back(entry->second);
        };
        const std::string_view text = name;
        for (std::size_t length = 0; !text.empty() && length <= text.size(); ++length) {
            try_all(by_start_.equal_range(text.substr(0, length)));
            try_all(by_end_.equal_range(text.substr(text.size() - length)));
        }
        std::ranges::sort(found);
        return found;
    }

private:
    std::vector<const std::string*> patterns_;
    std::multimap<std::string_view, std::size_t> by_start_;
    std::multimap<std::string_view, std::size_t> by_end_;
};

// For each name, the indices of the patches that match it. Throws bad input for a patch that matches none.
std::vector<std::vector<std::size_t>> match_patches(const auto& patches, const std::vector<std::string>& names,
                                                    std::string_view noun) {
    PatternIndex index;
    for (const auto& patch : patches) index.add(patch.pattern);
    std::vector<std::vector<std::size_t>> matches;
    std::vector<bool> is_used(patches.size());
    for (const std::string& name : names)
        for (const std::size_t patch : matches.emplace_back(index.matches(name))) is_used[patch] = true;
    for (std::size_t i = 0; i < patches.size(); ++i)
        if (!is_used[i]) refuse_pattern(patches[i], names, noun);
    return matches;
}

}  // namespace

std::vector<PlacedNode> place_nodes(const Model& model, const ModelPose& posed, const std::vector<std::size_t>& roots,
                                    const std::vector<PartPatch>& patches) {
    std::vector<std::string> names;
    if (!patches.empty()) std::ranges::transform(model.nodes, std::back_inserter(names), &Node::name);
    std::vector<std::vector<std::size_t>> matches = match_patches(patches, names, "part");
    matches.resize(model.nodes.size());

    // What a node gets from its ancestors. Of the patches that reach it, the last one counts.
    struct Inherited {
        std::optional<std::size_t> part{};
        int depth = 0;
        std::ptrdiff_t visibility = -1;
        std::ptrdiff_t material = -1;
    };
    std::vector<Inherited> inherited(model.nodes.size());
    std::vector<PlacedNode> placed;
    for (const std::size_t index : model.depth_first_order(roots)) {
        const Node& node = model.nodes[index];
        Inherited own = inherited[index];
        for (const std::size_t i : matches[index]) {
            if (patches[i].visible) own.visibility = std::max(own.visibility, std::ptrdiff_t(i));
            if (patches[i].material.value) own.material = std::max(own.material, std::ptrdiff_t(i));
        }
        if (!node.name.empty()) own.part = index;
        const bool is_visible = own.visibility >= 0 ? *patches[own.visibility].visible : posed.is_visible(index);
        placed.push_back({index, own.part, own.depth, is_visible, own.visibility >= 0 && !is_visible,
                          own.material >= 0 ? patches[own.material].material.value : nullptr});
        if (!node.name.empty()) ++own.depth;
        for (const std::size_t child : node.children) inherited[child] = own;
    }
    return placed;
}

std::vector<MaterialPtr> named_materials(const Model& model) {
    std::vector<MaterialPtr> materials;
    std::set<std::string_view> seen;
    model.for_each_material([&](const MaterialPtr& material) {
        if (seen.insert(material->name).second) materials.push_back(material);
    });
    return materials;
}

MaterialPatcher::MaterialPatcher(const Model& model, const std::vector<MaterialPatch>& patches, Encoding encoding)
    : patches_(patches), encoding_(encoding) {
    if (patches.empty()) return;
    const auto names = vector_of(named_materials(model), &Material::name);
    std::vector<std::vector<std::size_t>> matches = match_patches(patches, names, "material");
    for (std::size_t i = 0; i < names.size(); ++i)
        if (!matches[i].empty()) matches_[names[i]] = std::move(matches[i]);
}

const MaterialPtr& MaterialPatcher::patched(const MaterialPtr& own) {
    const auto matches = matches_.find(own->name);
    if (matches == matches_.end()) return own;
    MaterialPtr& result = results_[own];
    if (result) return result;
    const auto material = std::make_shared<Material>(*own);
    for (const std::size_t i : matches->second) apply_patch(*material, patches_[i], encoding_);
    return result = material;
}

}  // namespace tintype
