#include "world/model/facts.hpp"

#include "base/overloaded.hpp"
#include "image/color.hpp"
#include "image/decode.hpp"
#include "scene/material_maps.hpp"
#include "world/model/model_bounds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tintype {
namespace {

void add_once(std::vector<std::string>& names, const std::string& name) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
}

void add_parts(ModelFacts& facts, const Model& model, const std::vector<PlacedNode>& nodes) {
    std::map<std::optional<std::size_t>, std::size_t> positions;
    for (const PlacedNode& placed : nodes) {
        const Node& node = model.nodes[placed.index];
        if (node.camera) {
            const std::string& name = model.cameras[*node.camera].name;
            facts.cameras.push_back(name.empty() ? node.name : name);
        }
        if (node.name.empty() && node.primitives.empty()) continue;
        const auto [position, is_new] = positions.try_emplace(placed.part, facts.parts.size());
        if (is_new) facts.parts.push_back({placed.part ? node.name : unnamed_part, placed.depth, placed.is_visible});
        ModelFacts::Part& part = facts.parts[position->second];
        const std::int64_t copies = std::max<std::int64_t>(std::ssize(node.instances), 1);
        for (const Primitive& primitive : node.primitives) {
            const std::int64_t triangles = copies * std::int64_t(primitive.mesh->triangle_count());
            part.triangles += triangles;
            add_once(part.materials, primitive.material->name);
            if (!placed.is_visible) continue;
            facts.triangles += triangles;
            facts.vertices += copies * std::ssize(primitive.mesh->positions);
        }
    }
}

// An image inside the model's file is named "FILE#NAME".
std::string image_name(const std::string& name, const Path& model) {
    if (name.starts_with(model.string() + '#'))
        return name.substr(model.string().size() + (name.starts_with(model.string() + "#/") ? 2 : 1));
    return absolute_normal(name).lexically_relative(absolute_normal(model).parent_path());
}

void add_textures(ModelFacts& facts, const Model& model, const Path& file) {
    std::map<std::string, std::size_t> positions;
    std::set<const Material*> seen;
    model.for_each_material([&](const MaterialPtr& own) {
        if (!seen.insert(own.get()).second) return;
        Material material = *own;
        for (const auto& [key, map] : maps_of(material)) {
            const auto* texture = *map ? std::get_if<ImageTexture>(&(*map)->type) : nullptr;
            if (texture == nullptr) continue;
            const FileData& image = texture->from_model;
            const auto [position, is_new] = positions.try_emplace(image.name + image.hash, facts.textures.size());
            if (is_new)
                facts.textures.push_back(
                    {image_name(image.name, file), decode_image_size(image.bytes, image.name), image});
            add_once(facts.textures[position->second].uses, fmt::format("{}/{}", material.name, key));
        }
    });
}

double rounded(double value, int digits) {
    return std::stod(fmt::format("{:.{}g}", value, digits)) + 0.0;
}

Json vector_record(glm::dvec3 vector) {
    return Json::Array{rounded(vector.x, 9), rounded(vector.y, 9), rounded(vector.z, 9)};
}

std::string color_record(glm::vec3 linear) {
    const SrgbTables& srgb = SrgbTables::get();
    return fmt::format("#{:02x}{:02x}{:02x}", srgb.encode(linear.r), srgb.encode(linear.g), srgb.encode(linear.b));
}

// Besides the first two, only those that differ from their defaults.
void add_pbr_values(Json& record, const Pbr& pbr) {
    record.set("metallic", rounded(pbr.metallic, 3));
    record.set("roughness", rounded(pbr.roughness, 3));
    static const Pbr usual;
    const Overloaded shown{[](glm::vec3 color) -> Json { return color_record(color); },
                           [](const TexturedScalar& scalar) -> Json { return rounded(scalar.value, 3); },
                           [](double value) -> Json { return rounded(value, 3); }};
    const auto add = [&](const char* key, auto member) {
        if (to_compact_json(shown(pbr.*member)) != to_compact_json(shown(usual.*member)))
            record.set(key, shown(pbr.*member));
    };
    add("emissive", &Pbr::emissive);
    add("emissive_strength", &Pbr::emissive_strength);
    add("normal_scale", &Pbr::normal_scale);
    add("occlusion_strength", &Pbr::occlusion_strength);
    add("ior", &Pbr::ior);
    add("specular", &Pbr::specular);
    add("specular_color", &Pbr::specular_color);
    add("clearcoat", &Pbr::clearcoat);
    add("clearcoat_roughness", &Pbr::clearcoat_roughness);
    add("sheen_color", &Pbr::sheen_color);
    add("sheen_roughness", &Pbr::sheen_roughness);
    add("transmission", &Pbr::transmission);
    add("attenuation_color", &Pbr::attenuation_color);
    add("dispersion", &Pbr::dispersion);
    add("diffuse_transmission", &Pbr::diffuse_transmission);
    add("iridescence", &Pbr::iridescence);
    add("anisotropy", &Pbr::anisotropy);
}

Json list_record(const auto& items, const auto& record_of) {
    Json::Array records;
    for (const auto& item : items) records.emplace_back(record_of(item));
    return records;
}

}  // namespace

ModelFacts facts_of(const Model& model, const Path& file, UpAxis up_axis, const AnimationClip* clip) {
    const ModelPose posed(model, clip, 0);
    const std::vector<PlacedNode> nodes = place_nodes(model, posed, model.scenes[model.default_scene].roots, {});
    ModelFacts facts{.upright = upright(up_axis, model),
                     .bounds = posed_bounds(model, posed, nodes, upright(up_axis, model)),
                     .materials = named_materials(model),
                     .variants = model.variants};
    if (facts.bounds.empty()) facts.bounds.add(glm::dvec3(0));
    add_parts(facts, model, nodes);
    add_textures(facts, model, file);
    for (const AnimationClip& one : model.clips) facts.clips.push_back({one.name, one.duration()});
    return facts;
}

Json material_record(const Material& material) {
    const Pbr* pbr = material.as<Pbr>();
    Json record = Json::Object{{"name", material.name},
                               {"type", pbr != nullptr ? Pbr::type_name : Unlit::type_name},
                               {"color", color_record(material.color)}};
    if (material.opacity < 1) record.set("opacity", rounded(material.opacity, 3));
    if (pbr != nullptr) add_pbr_values(record, *pbr);
    Json::Array maps;
    Material copy = material;
    for (const auto& [key, map] : maps_of(copy))
        if (*map) maps.emplace_back(key);
    record.set("maps", std::move(maps));
    return record;
}

Json to_json(const ModelFacts& facts) {
    std::vector<std::size_t> ancestors;
    const auto part = [&](const ModelFacts::Part& item) {
        ancestors.resize(item.depth);
        const Json parent = ancestors.empty() ? Json() : Json(ancestors.back());
        ancestors.push_back(&item - facts.parts.data());
        return Json::Object{{"name", item.name},
                            {"parent", parent},
                            {"visible", item.is_visible},
                            {"triangles", item.triangles},
                            {"materials", json_array(item.materials)}};
    };
    const auto texture = [](const ModelFacts::Image& item) {
        return Json::Object{{"name", item.name},
                            {"width", item.size.x},
                            {"height", item.size.y},
                            {"bytes", item.file.bytes.size()},
                            {"uses", json_array(item.uses)}};
    };
    const auto clip = [](const ModelFacts::Clip& item) {
        return Json::Object{{"name", item.name}, {"duration", rounded(item.seconds, 7)}};
    };
    const auto named = [](const std::string& name) { return Json::Object{{"name", name}}; };
    return Json::Object{
        {"triangles", facts.triangles},
        {"vertices", facts.vertices},
        {"bounds", Json::Object{{"min", vector_record(facts.bounds.low)}, {"max", vector_record(facts.bounds.high)}}},
        {"parts", list_record(facts.parts, part)},
        {"materials", list_record(facts.materials, [](const MaterialPtr& item) { return material_record(*item); })},
        {"textures", list_record(facts.textures, texture)},
        {"clips", list_record(facts.clips, clip)},
        {"cameras", list_record(facts.cameras, named)},
        {"variants", list_record(facts.variants, named)}};
}

std::string size_text(const Bounds& bounds) {
    return fmt::format("{:.4g} × {:.4g} × {:.4g} m", bounds.size().x, bounds.size().y, bounds.size().z);
}

}  // namespace tintype
