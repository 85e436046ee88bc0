#include "world/import/gltf/pointer_animation.hpp"

#include "scene/format/patch.hpp"
#include "world/import/gltf/lights_and_cameras.hpp"
#include "world/import/gltf/material.hpp"

#include <charconv>

namespace tintype {
namespace {

std::optional<std::size_t> whole_step(std::string_view step) {
    std::uint32_t index = 0;
    const auto [end, error] = std::from_chars(step.begin(), step.end(), index);
    return error == std::errc() && end == step.end() ? std::optional(index) : std::nullopt;
}

}  // namespace

std::size_t pointer_index(const JsonView& pointer, const std::string& step, const JsonView& table) {
    const std::size_t index = whole_step(step).value_or(table.size());
    if (index >= table.size()) pointer.fail("the pointer names an entry that the file does not have");
    return index;
}

bool PointerAnimation::add_to_node(std::size_t node, const std::string& rest, Channel channel) {
    constexpr std::size_t most_weights = 1 << 16;
    const std::optional<std::size_t> weight = rest.starts_with("/weights/") ? whole_step(rest.substr(9)) : std::nullopt;
    if (weight ? *weight >= most_weights : rest != "/extensions/KHR_node_visibility/visible") return false;
    channel.node = node;
    node_channels_.emplace_back(weight, std::move(channel));
    return true;
}

bool PointerAnimation::add(const GltfFile& file, const JsonView& pointer, Channel channel) {
    const std::string& text = pointer.string();
    if (channel.values.empty() || text.ends_with("/index") || text.ends_with("/texCoord")) return false;
    animator_.duration = std::max<double>(animator_.duration, channel.times.back());
    animator_.bytes += sizeof(float) * (channel.times.size() + channel.values.size());
    const std::array<std::tuple<std::string_view, JsonView, std::optional<Table>>, 4> tables{
        {{"/nodes/", file["nodes"], std::nullopt},
         {"/materials/", file["materials"], Table::materials},
         {"/extensions/KHR_lights_punctual/lights/", file["extensions"]["KHR_lights_punctual"]["lights"],
          Table::lights},
         {"/cameras/", file["cameras"], Table::cameras}}};
    for (const auto& [start, items, table] : tables) {
        const std::size_t end = text.find('/', start.size());
        if (!text.starts_with(start) || end == std::string::npos) continue;
        const std::size_t index = pointer_index(pointer, text.substr(start.size(), end - start.size()), items);
        if (!table) return add_to_node(index, text.substr(end), std::move(channel));
        const auto [entry, is_new] = entries_.try_emplace({*table, index});
        if (is_new) entry->second.json = items[index].json();
        entry->second.channels.emplace_back(text.substr(end), std::move(channel));
        return true;
    }
    return false;
}

void PointerAnimation::apply_to_entry(Table table, std::size_t index, double time, ModelState& state) const {
    const Entry& entry = entries_.at({table, index});
    Json json = entry.json;
    for (const auto& [pointer, channel] : entry.channels) {
        const std::vector<double> numbers = channel.sample(time);
        Json value = numbers.size() == 1 ? Json(numbers[0]) : json_array(numbers);
        value.set_all_origins(entry.json.origin());
        apply_change(json, {pointer, std::move(value)});
    }
    const JsonView view(json);
    if (table == Table::cameras) state.cameras[index] = read_gltf_camera(view);
    for (auto [use, end] = targets_->light_nodes.equal_range(index); table == Table::lights && use != end; ++use)
        state.lights[use->second] = read_gltf_light(view);
    const auto texture = [&](const JsonView& number) { return targets_->textures.at(number.count()); };
    for (auto [use, end] = targets_->materials.equal_range(index); table == Table::materials && use != end; ++use) {
        std::vector<int> uv_sets = use->second.uv_sets;
        const auto material = std::make_shared<Material>(read_gltf_material(view, texture, uv_sets));
        material->name = use->second.material->name;
        state.materials[use->second.material.get()] = material;
    }
}

void PointerAnimation::apply(double time, ModelState& state) const {
    for (const auto& [weight, channel] : node_channels_) {
        NodePose& pose = state.poses[channel.node];
        const double value = channel.sample(time)[0];
        if (!weight) pose.is_visible = value != 0;
        if (!weight) continue;
        pose.weights.resize(std::max(pose.weights.size(), *weight + 1));
        pose.weights[*weight] = value;
    }
    for (const auto& [key, entry] : entries_) apply_to_entry(key.first, key.second, time, state);
}

Animator PointerAnimation::finish() && {
    if (entries_.empty() && node_channels_.empty()) return {};
    ModelState unused;  // A value of the wrong shape is reported now, as a fault of the file.
    for (const auto& [key, entry] : entries_) apply_to_entry(key.first, key.second, 0, unused);
    Animator result = animator_;
    result.apply = [self = std::move(*this)](double time, ModelState& state) { self.apply(time, state); };
    return result;
}

}  // namespace tintype
