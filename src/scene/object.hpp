#pragma once

#include "scene/material.hpp"
#include "scene/shape.hpp"

namespace tintype {

struct Transform {
    glm::dvec3 position{0};
    glm::dvec3 rotation{0};  // Degrees.
    glm::dvec3 scale{1};

    void describe(Fields& f);
};

// An object's material: written in place, or named. Reading a scene ends by setting `value` for names.
struct MaterialRef {
    std::shared_ptr<Material> value{};
    std::optional<std::string> name{};
    Place place{};
};

enum class UpAxis { y, z, x };

struct Object {
    std::string name{};
    std::optional<int> id{};  // Set for every object once the scene is read.
    std::optional<Shape> mesh{};
    FileRef model{};
    UpAxis up_axis = UpAxis::y;
    MaterialRef material{};
    Transform transform{};
    std::vector<Object> children{};
    Place place{};

    // Its name, or else its pointer.
    const std::string& label() const { return name.empty() ? place.pointer : name; }

    void describe(Fields& f);
};

// Parents before their children, in the file's order.
template <class Objects, class Visit>
void for_each_object(Objects& objects, const Visit& visit) {
    for (auto& object : objects) {
        visit(object);
        for_each_object(object.children, visit);
    }
}

}  // namespace tintype
