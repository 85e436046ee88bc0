#include "world/import/3mf/package.hpp"

#include "base/text.hpp"
#include "world/import/common/text_scanner.hpp"

#include <fmt/core.h>

namespace tintype::three_mf {
namespace {

std::string_view without_prefix(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

}  // namespace

std::string_view name_of(Xml node) {
    return without_prefix(node.name());
}

Xml child_of(Xml parent, std::string_view name) {
    return parent.find_child([&](Xml child) { return name_of(child) == name; });
}

std::string_view value_of(Xml node, std::string_view attribute) {
    return node.find_attribute([&](pugi::xml_attribute entry) { return without_prefix(entry.name()) == attribute; })
        .value();
}

const Part& Package::part(std::string_view name) {
    const auto [known, is_new] = parts_.try_emplace(lowercase(name.substr(name.starts_with('/') ? 1 : 0)));
    Part& part = known->second;
    if (!is_new) return part;
    part.text = archive.read(name);
    if (const auto parsed = part.document.load_buffer_inplace(part.text.data(), part.text.size()); !parsed)
        fail(fmt::format("{} is cut short or damaged: {}", in_quotes(name), lowercase(parsed.description())));
    part.root = part.document.document_element();
    for (const Xml entry : child_of(part.root, "resources")) part.resources[value_of(entry, "id")] = entry;
    return part;
}

Xml Package::resource(const Part& part, std::string_view id) const {
    const auto found = part.resources.find(id);
    if (found == part.resources.end()) fail("there is no resource with the id " + in_quotes(id));
    return found->second;
}

double Package::number(std::string_view text) const {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    const std::optional<double> value = parse_number(text.substr(0, text.find_last_not_of(' ') + 1));
    if (!value || !std::isfinite(*value)) fail("expected a number, not " + in_quotes(text));
    return *value;
}

std::vector<double> Package::numbers(std::string_view text) const {
    std::vector<double> values;
    for (const std::string& word : split(text, ' '))
        if (!word.empty()) values.push_back(number(word));
    return values;
}

}  // namespace tintype::three_mf
