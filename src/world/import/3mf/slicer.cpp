#include "world/import/3mf/slicer.hpp"

#include "base/json_view.hpp"
#include "base/text.hpp"
#include "scene/color_text.hpp"
#include "world/import/common/import_helpers.hpp"

#include <algorithm>
#include <charconv>

namespace tintype::three_mf {
namespace {

pugi::xml_attribute setting(Xml owner, const char* key) {
    return owner.find_child_by_attribute("metadata", "key", key).attribute("value");
}

Volume read_volume(Xml element) {
    const std::string_view type = element.attribute("subtype").as_string(setting(element, "volume_type").value());
    const bool is_printed =
        type == "normal_part" || type == "ModelPart" || (type.empty() && !setting(element, "modifier").as_bool());
    return {is_printed                                ? Volume::Role::printed
            : lowercase(type).starts_with("negative") ? Volume::Role::negative
                                                      : Volume::Role::helper,
            setting(element, "extruder").as_int()};
}

// The code is hexadecimal, and read from its end. A digit's low two bits count the sides that are split. Its high two
// say which side comes first, or else give the filament, where 3 means that the next digits add to it.
class PaintDecoder {
public:
    PaintDecoder(std::string_view code, std::vector<glm::dvec3>& points,
                 const std::function<void(glm::uvec3, int)>& visit)
        : code_(code), points_(points), visit_(visit) {}

    bool decode(glm::uvec3 corners, int depth) {
        const int digit = next();
        if (digit < 0 || depth > 64) return false;
        const int splits = digit & 3;
        int high = digit >> 2;
        if (splits == 0) {
            for (int more = high == 3 ? 15 : 0; more == 15; high = std::min(high + more, 1000)) {
                more = next();
                if (more < 0) return false;
            }
            visit_(corners, high);
            return true;
        }
        const std::uint32_t a = corners[high % 3], b = corners[(high + 1) % 3], c = corners[(high + 2) % 3];
        const std::uint32_t ab = splits > 1 ? middle(a, b) : 0, bc = splits != 2 ? middle(b, c) : 0,
                            ca = splits > 1 ? middle(c, a) : 0;
        using Pieces = std::vector<glm::uvec3>;
        const Pieces pieces = splits == 1   ? Pieces{{bc, c, a}, {a, b, bc}}
                              : splits == 2 ? Pieces{{b, c, ca}, {ab, b, ca}, {a, ab, ca}}
                                            : Pieces{{ab, bc, ca}, {bc, c, ca}, {ab, b, bc}, {a, ab, ca}};
        return std::ranges::all_of(pieces, [&](glm::uvec3 piece) { return decode(piece, depth + 1); });
    }

private:
    int next() {
        int digit = -1;
        if (code_.empty()) return digit;
        std::from_chars(&code_.back(), code_.end(), digit, 16);
        code_.remove_suffix(1);
        return digit;
    }

    std::uint32_t middle(std::uint32_t a, std::uint32_t b) {
        points_.push_back((points_[a] + points_[b]) / 2.0);
        return std::uint32_t(points_.size() - 1);
    }

    std::string_view code_;
    std::vector<glm::dvec3>& points_;
    const std::function<void(glm::uvec3, int)>& visit_;
};

}  // namespace

SlicerSettings::SlicerSettings(Package& package) {
    for (const char* name : {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"})
        if (package.archive.has(name)) read_objects(package.part(name).root);
    read_colors(package);
}

void SlicerSettings::read_objects(Xml config) {
    for (const Xml element : config.children("object")) {
        Object& object = objects_[value_of(element, "id")] = {setting(element, "extruder").as_int()};
        for (const Xml part : element.children("part"))
            object.components.emplace_back(value_of(part, "id"), read_volume(part));
        for (const Xml volume : element.children("volume"))
            object.ranges[volume.attribute("firstid").as_ullong()] = read_volume(volume);
    }
}

void SlicerSettings::read_colors(Package& package) {
    const std::string name = "Metadata/project_settings.config";
    if (!package.archive.has(name)) return;
    const Json project = parse_json({.name = package.file.name + '#' + name, .text = package.archive.read(name)});
    for (const JsonView& text : JsonView(project)["filament_colour"].items()) {
        const std::optional<glm::vec4> color = parse_hex_color(text.string());
        colors_.push_back(color ? std::optional(linear_vertex_color({glm::vec3(*color), 1})) : std::nullopt);
    }
}

int SlicerSettings::filament_of_object(std::string_view object) const {
    return objects_.contains(object) ? std::max(objects_.at(object).filament, 1) : 1;
}

// Several volumes may share one mesh, and so one id.
Volume SlicerSettings::component(std::string_view object, std::size_t index, std::string_view id) const {
    if (!objects_.contains(object)) return {};
    const auto& components = objects_.at(object).components;
    if (index < components.size() && components[index].first == id) return components[index].second;
    const auto found = std::ranges::find(components, id, [](const auto& entry) { return entry.first; });
    return found != components.end() ? found->second : Volume{};
}

Volume SlicerSettings::triangle(std::string_view object, std::size_t index) const {
    const auto found = objects_.find(object);
    if (found == objects_.end()) return {};
    const auto next = found->second.ranges.upper_bound(index);
    return next != found->second.ranges.begin() ? std::prev(next)->second : Volume{};
}

std::optional<glm::vec4> SlicerSettings::color(int filament) const {
    if (colors_.empty()) return std::nullopt;
    return colors_[filament > 0 && filament <= std::ssize(colors_) ? filament - 1 : 0];
}

bool for_each_painted_piece(std::string_view code, glm::uvec3 triangle, std::vector<glm::dvec3>& points,
                            const std::function<void(glm::uvec3, int)>& visit) {
    return PaintDecoder(code, points, visit).decode(triangle, 0);
}

}  // namespace tintype::three_mf
