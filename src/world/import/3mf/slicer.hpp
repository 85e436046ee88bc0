#pragma once

#include "world/import/3mf/package.hpp"

#include <glm/glm.hpp>

#include <functional>

// What PrusaSlicer, Bambu Studio and OrcaSlicer add to 3MF.
namespace tintype::three_mf {

// A part of an object. Helpers, such as modifiers and support blockers, only steer the slicer.
struct Volume {
    enum class Role { printed, helper, negative };

    Role role = Role::printed;
    int filament = 0;  // From 1. With 0, it has that of its object.
};

class SlicerSettings {
public:
    explicit SlicerSettings(Package& package);

    // `object` is the id of an object that the build names.
    int filament_of_object(std::string_view object) const;
    // Bambu makes each volume a component, and Prusa a range of triangles.
    Volume component(std::string_view object, std::size_t index, std::string_view id) const;
    Volume triangle(std::string_view object, std::size_t index) const;

    std::optional<glm::vec4> color(int filament) const;  // Linear.

private:
    struct Object {
        int filament = 0;
        std::vector<std::pair<std::string_view, Volume>> components{};
        std::map<std::size_t, Volume> ranges{};  // By their first triangle.
    };

    void read_objects(Xml config);
    void read_colors(Package& package);

    std::map<std::string_view, Object> objects_;
    std::vector<std::optional<glm::vec4>> colors_;
};

// Painting splits a triangle again and again. This visits each piece with its filament, or 0 where it is not painted,
// and adds their corners to `points`. It returns false if the code is damaged.
bool for_each_painted_piece(std::string_view code, glm::uvec3 triangle, std::vector<glm::dvec3>& points,
                            const std::function<void(glm::uvec3, int)>& visit);

}  // namespace tintype::three_mf
