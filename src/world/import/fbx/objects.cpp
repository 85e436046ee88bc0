#include "world/import/fbx/objects.hpp"

#include <map>

namespace tintype::fbx {

// A binary file writes "name\0\1Class", and an ASCII one "Class::name".
std::string Object::name() const {
    const std::string_view full = record->at(1).bytes;
    if (const std::size_t end = full.find('\0'); end != std::string_view::npos) return std::string(full.substr(0, end));
    const std::size_t colons = full.find("::");
    return std::string(colons == std::string_view::npos ? full : full.substr(colons + 2));
}

bool Object::is(std::string_view type, std::string_view subtype) const {
    return record->name == type && (subtype.empty() || record->at(2).bytes == subtype);
}

std::vector<const Object*> Object::children_of_type(std::string_view type, std::string_view subtype) const {
    std::vector<const Object*> found;
    for (const Link& link : children)
        if (link.property.empty() && link.object->is(type, subtype)) found.push_back(link.object);
    return found;
}

// A property is `P: name, type, label, flags, values`.
const Record& Object::find(std::string_view property) const {
    static const Record none;
    for (const Record* owner : {record, defaults != nullptr ? defaults : &none})
        for (const Record& entry : (*owner)["Properties70"].children)
            if (entry.text() == property) return entry;
    return none;
}

std::optional<double> Object::number(std::string_view property) const {
    const Record& entry = find(property);
    return entry.values.size() > 4 && std::isfinite(entry.at(4).number) ? std::optional(entry.at(4).number)
                                                                        : std::nullopt;
}

std::optional<glm::dvec3> Object::vector(std::string_view property) const {
    const Record& entry = find(property);
    const glm::dvec3 value(entry.at(4).number, entry.at(5).number, entry.at(6).number);
    return entry.values.size() > 6 && std::isfinite(value.x + value.y + value.z) ? std::optional(value) : std::nullopt;
}

Objects::Objects(const Document& document) : settings_{&document["GlobalSettings"]} {
    std::map<std::string_view, const Record*> templates;
    for (const Record& type : document["Definitions"].children) templates[type.text()] = &type["PropertyTemplate"];
    by_id_[0].record = &document["Objects"];
    for (const Record& record : document["Objects"].children)
        if (const auto [entry, is_new] =
                by_id_.try_emplace(record.at(0).integer, Object{&record, templates[record.name]});
            is_new)
            all_.push_back(&entry->second);
    for (const Record& connection : document["Connections"].children) {
        const auto child = by_id_.find(connection.at(1).integer), parent = by_id_.find(connection.at(2).integer);
        if (!connection.text().starts_with('O') || child == by_id_.end() || parent == by_id_.end()) continue;
        const std::string_view property = connection.text() == "OP" ? connection.at(3).bytes : "";
        parent->second.children.push_back({&child->second, property});
        child->second.parents.push_back({&parent->second, property});
    }
}

}  // namespace tintype::fbx
