#pragma once

#include "world/import/fbx/record.hpp"

#include <glm/glm.hpp>

#include <optional>
#include <unordered_map>

namespace tintype::fbx {

// An FBX scene is a graph of objects, such as nodes, meshes and curves, each with named properties.
struct Object {
    struct Link {
        const Object* object;
        std::string_view property;  // The parent's property that the child is connected to, if any.
    };

    const Record* record = nullptr;
    const Record* defaults = nullptr;  // The template of its type's properties.
    std::vector<Link> children{};      // Both are in the file's order.
    std::vector<Link> parents{};

    const Record& operator[](std::string_view name) const { return (*record)[name]; }
    std::string name() const;
    bool is(std::string_view type, std::string_view subtype = {}) const;
    std::vector<const Object*> children_of_type(std::string_view type, std::string_view subtype = {}) const;

    // Properties. A number that is not finite counts as absent.
    std::optional<double> number(std::string_view property) const;
    std::optional<glm::dvec3> vector(std::string_view property) const;
    std::string_view text(std::string_view property) const { return find(property).at(4).bytes; }

private:
    const Record& find(std::string_view property) const;
};

class Objects {
public:
    explicit Objects(const Document& document);
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;
    ~Objects() = default;

    const Object& root() const { return by_id_.at(0); }
    const Object& settings() const { return settings_; }
    const std::vector<const Object*>& all() const { return all_; }

private:
    std::unordered_map<std::int64_t, Object> by_id_;
    std::vector<const Object*> all_;
    Object settings_;
};

}  // namespace tintype::fbx
