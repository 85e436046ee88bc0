#include "world/model/parts.hpp"

#include "base/text.hpp"
#include "scene/format/apply_patch.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

namespace tintype {
namespace {

bool matches_name(const std::string& pattern, const std::string& name) {
    return !name.empty() && (pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0);
}

void check_pattern(const auto& patch, const std::vector<std::string>& names, std::string_view noun) {
    if (std::ranges::any_of(names, [&](const std::string& name) { return matches_name(patch.pattern, name); })) return;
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
    throw bad_input(
        patch.location.error(fmt::format("no {} of the model matches {}", noun, in_quotes(patch.pattern)), hint));
}

}  // namespace

std::vector<PlacedNode> place_nodes(const Model& model, const ModelPose& posed, const std::vector<std::size_t>& roots,
                                    const std::vector<PartPatch>& patches) {
    std::vector<std::string> names;
    if (!patches.empty()) std::ranges::transform(model.nodes, std::back_inserter(names), &Node::name);
    for (const PartPatch& patch : patches) check_pattern(patch, names, "part");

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
        for (std::ptrdiff_t i = 0; i < std::ssize(patches); ++i) {
            if (!matches_name(patches[i].pattern, node.name)) continue;
            if (patches[i].visible) own.visibility = std::max(own.visibility, i);
            if (patches[i].material.value) own.material = std::max(own.material, i);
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
    const auto add = [&](const MaterialPtr& material) {
        if (seen.insert(material->name).second) materials.push_back(material);
    };
    for (const Node& node : model.nodes) {
        for (const Primitive& primitive : node.primitives) {
            add(primitive.material);
            for (const auto& [variant, material] : primitive.variant_materials) add(material);
        }
    }
    return materials;
}

MaterialPatcher::MaterialPatcher(const Model& model, const std::vector<MaterialPatch>& patches, Encoding encoding)
    : patches_(patches), encoding_(encoding) {
    if (patches.empty()) return;
    std::vector<std::string> names;
    std::ranges::transform(named_materials(model), std::back_inserter(names), &Material::name);
    for (const MaterialPatch& patch : patches) check_pattern(patch, names, "material");
}

const MaterialPtr& MaterialPatcher::patched(const MaterialPtr& own) {
    const auto applies = [&](const MaterialPatch& patch) { return matches_name(patch.pattern, own->name); };
    if (std::ranges::none_of(patches_, applies)) return own;
    MaterialPtr& result = results_[own];
    if (result) return result;
    const auto material = std::make_shared<Material>(*own);
    for (const MaterialPatch& patch : patches_)
        if (applies(patch)) apply_patch(*material, patch, encoding_);
    return result = material;
}

}  // namespace tintype
