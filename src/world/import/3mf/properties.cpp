#include "world/import/3mf/properties.hpp"

#include "base/text.hpp"
#include "scene/color_text.hpp"
#include "world/import/common/import_helpers.hpp"
#include "world/import/common/phong_material.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace tintype::three_mf {
namespace {

std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words = split(text, ' ');
    std::erase(words, "");
    return words;
}

}  // namespace

const LayerImage& Properties::image(Xml element) {
    if (images_.contains(element)) return images_.at(element);
    const std::string_view u = value_of(element, "tilestyleu"), v = value_of(element, "tilestylev");
    const auto wrap = [](std::string_view style) {
        return style == "mirror" ? Wrap::mirror : style == "clamp" || style == "none" ? Wrap::clamp : Wrap::repeat;
    };
    const std::string path(value_of(element, "path"));
    // Alpha counts only in a layer over others.
    const ImageTexture texture{
        .from_model = FileData::of(package_.file.name + '#' + path, package_.archive.read(path)),
        .sampler = {.wrap_u = wrap(u), .wrap_v = wrap(v), .magnify_linear = value_of(element, "filter") != "nearest"},
        .swizzle = "rgb1"};
    return images_[element] = {texture, {u == "none", v == "none"}};
}

void Properties::read_layers(const Part& part, Xml element, Group& result) {
    constexpr std::size_t most_layers = 16;
    const std::vector<std::string> ids = words_of(value_of(element, "pids")),
                                   methods = words_of(value_of(element, "blendmethods"));
    if (ids.empty() || ids.size() > most_layers)
        package_.fail(fmt::format("a multi-property needs from 1 to {} layers", most_layers));
    for (std::size_t i = 0; i < ids.size(); ++i)
        result.layers.emplace_back(&group(part, ids[i], true),
                                   i > 0 && i <= methods.size() && methods[i - 1] == "multiply");
    for (const Xml entry : element)
        if (name_of(entry) == "multi")
            result.entries.emplace_back(package_.numbers(value_of(entry, "pindices"))).resize(ids.size());
}

void Properties::read_composites(const Part& part, Xml element, Group& result) {
    if (name_of(package_.resource(part, value_of(element, "matid"))) != "basematerials")
        package_.fail("a composite must be mixed from base materials");
    const std::vector<glm::vec4>& bases = group(part, value_of(element, "matid"), true).values;
    const std::vector<double> indices = package_.numbers(value_of(element, "matindices"));
    for (const Xml entry : element) {
        std::vector<double> shares = package_.numbers(value_of(entry, "values"));
        shares.resize(std::min(shares.size(), indices.size()));
        if (std::reduce(shares.begin(), shares.end()) <= 0) shares.assign(indices.size(), 1);
        glm::dvec4 sum(0);
        for (std::size_t i = 0; i < shares.size(); ++i)
            sum += glm::dvec4(bases[package_.index(indices[i], bases.size(), "base materials")]) * shares[i];
        result.values.emplace_back(sum / std::max(std::reduce(shares.begin(), shares.end()), 1e-30));
    }
}

const Properties::Group& Properties::group(const Part& part, std::string_view id, bool is_layer) {
    const Xml element = package_.resource(part, id);
    const std::string_view kind = name_of(element);
    if (is_layer && kind == "multiproperties") package_.fail("layers of properties cannot be nested");
    if (const auto known = groups_.find(element); known != groups_.end()) return known->second;
    Group result{.is_material = kind == "basematerials" || kind == "compositematerials"};
    if (kind == "multiproperties") read_layers(part, element, result);
    if (kind == "compositematerials") read_composites(part, element, result);
    if (kind == "texture2dgroup") {
        result.image = &image(package_.resource(part, value_of(element, "texid")));
        result.textured =
            convert_material({.diffuse_map = Texture{result.image->texture}}, fmt::format("texture_{}", id));
    }
    for (const Xml entry : element) {
        if (name_of(entry) == "tex2coord")
            result.values.emplace_back(package_.number(value_of(entry, "u")), package_.number(value_of(entry, "v")), 0,
                                       0);
        if (name_of(entry) != "base" && name_of(entry) != "color") continue;
        const std::string_view text = value_of(entry, result.is_material ? "displaycolor" : "color");
        const std::optional<glm::vec4> color = parse_hex_color(text);
        if (!color) package_.fail("expected a colour such as \"#RRGGBB\", not " + in_quotes(text));
        result.values.push_back(*color);
        if (result.is_material) result.names.emplace_back(value_of(entry, "name"));
    }
    return groups_[element] = std::move(result);
}

Layer Properties::layer(const Group& group, glm::dvec3 indices) const {
    Layer result{.image = group.image, .is_material = group.is_material};
    for (int k = 0; k < 3; ++k)
        result.corners.at(k) = group.values[package_.index(indices[k], group.values.size(),
                                                           group.image != nullptr ? "texture coordinates" : "colours")];
    return result;
}

Appearance Properties::layered(const Group& group, glm::dvec3 indices) {
    constexpr std::size_t most_flattened = 16;  // Each is a copy of a whole image.
    LayerStack layers;
    std::vector<float> constants;
    for (const auto& [source, multiplies] : group.layers) {
        const auto own = [&](int k) {
            return group.entries[package_.index(indices[k], group.entries.size(), "properties")][layers.size()];
        };
        Layer next = layer(*source, {own(0), own(1), own(2)});
        next.multiplies = multiplies;
        for (int i = 0; i < 4 && next.is_constant(); ++i) constants.push_back(next.corners[0][i]);
        layers.push_back(next);
    }
    const auto textured = std::ranges::find_if(layers, [](const Layer& one) { return one.image != nullptr; });
    if (textured == layers.end()) {
        const auto at = [&](int k) { return glm::vec4(blend_layers(layers, glm::mat3(1)[k]), 1); };
        return {Appearance::Kind::colored, {at(0), at(1), at(2)}};
    }
    const std::pair key(&group, constants);
    if (constants.size() != 4 * (layers.size() - 1) ||
        (!flattened_.contains(key) && flattened_.size() == most_flattened))
        return {.kind = Appearance::Kind::to_bake, .to_bake = std::move(layers)};
    if (!flattened_.contains(key)) flattened_[key] = flatten_layers(layers, package_.file.name);
    return {Appearance::Kind::textured, textured->corners, flattened_.at(key)};
}

Appearance Properties::of_triangle(const Part& part, Xml object, Xml triangle) {
    const auto first_of = [](std::string_view a, std::string_view b) { return a.empty() ? b : a; };
    const std::string_view id = first_of(triangle.attribute("pid").value(), object.attribute("pid").value());
    if (id.empty()) return {};
    const Group& source = group(part, id, false);
    if (source.values.empty() && source.entries.empty()) return {};  // It belongs to another extension.
    const std::string_view first =
        first_of(triangle.attribute("p1").value(), object.attribute("pindex").as_string("0"));
    const auto index = [&](const char* name) {
        return package_.number(first_of(triangle.attribute(name).value(), first));
    };
    const glm::dvec3 indices(index("p1"), index("p2"), index("p3"));
    if (!source.layers.empty()) return layered(source, indices);
    std::array<glm::vec4, 3> corners = layer(source, indices).corners;
    if (source.textured) return {Appearance::Kind::textured, corners, source.textured};
    for (glm::vec4& color : corners)
        color = linear_vertex_color({glm::vec3(color), source.is_material && color.a > 0 ? color.a : 1});
    const auto entry = std::size_t(indices[0]);
    return {.kind = Appearance::Kind::colored,
            .corners = corners,
            .name = entry < source.names.size() ? source.names[entry] : ""};
}

}  // namespace tintype::three_mf
