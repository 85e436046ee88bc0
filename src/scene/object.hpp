#pragma once

#include "scene/geometry.hpp"
#include "scene/material_patch.hpp"
#include "scene/model_choice.hpp"
#include "scene/shape.hpp"

namespace tintype {

struct Transform {
    glm::dvec3 position{0};
    glm::dvec3 rotation{0};  // Degrees.
    glm::dvec3 scale{1};

    void describe(Fields& f);
};

// An object's material, either inline or by name. read_scene() resolves the names and sets `value`.
struct MaterialRef {
    std::shared_ptr<Material> value{};
    std::optional<std::string> name{};
    SourceLocation location{};
};

// Changes to those of a model's nodes whose names match a pattern, and to their descendants.
struct PartPatch {
    std::string pattern{};
    std::optional<bool> visible{};
    MaterialRef material{};
    SourceLocation location{};

    void describe(Fields& f);
};

enum class UpAxis { y, z, x, automatic };

struct InstanceSpec {
    Transform transform{};
    glm::vec4 color{1};

    void describe(Fields& f);
};

struct InstanceGrid {
    static constexpr auto type_name = "grid";
    static constexpr auto doc = "Instances in a regular grid, centred on the object.";

    glm::ivec3 count{10, 1, 10};
    glm::dvec3 spacing{1.5};

    void describe(Fields& f);
};

struct InstanceScatter {
    static constexpr auto type_name = "scatter";
    static constexpr auto doc = "Instances at random positions in a box, each with a random rotation about Y.";

    int count = 100;
    glm::dvec3 size{10, 0, 10};
    glm::dvec2 scales{1};
    int seed = 0;

    void describe(Fields& f);
};

struct InstancePattern {
    std::variant<InstanceGrid, InstanceScatter> type{};

    void describe(Fields&) {}
};

// Changes whenever world/mesh/lightmap_layout.cpp would put a triangle elsewhere in a saved lightmap.
constexpr int lightmap_layout_version = 2;

struct Object {
    std::string name{};
    std::optional<int> id{};  // Set for every object once the scene is read.
    std::optional<Shape> mesh{};
    FileRef model{};
    UpAxis up_axis = UpAxis::y;
    ModelChoice clip{};
    bool loop = false;
    std::optional<double> fit{};
    ModelChoice scene{};
    ModelChoice variant{};
    bool lights = true;
    MaterialRef material{};
    std::vector<MaterialPatch> materials{};
    std::vector<PartPatch> parts{};
    std::vector<Setting> uniforms{};  // read_scene() puts its ancestors' before them.
    Transform transform{};
    std::vector<Object> children{};
    std::optional<std::vector<InstanceSpec>> instances{};
    std::optional<InstancePattern> instance_pattern{};
    std::optional<Wireframe> wireframe{};
    std::vector<GeometryEffect> geometry{};
    bool cast_shadows = true;
    bool receive_shadows = true;
    OptionalTexture lightmap{};
    std::optional<int> lightmap_layout{};
    SourceLocation location{};

    // The object's name, or its JSON pointer if it has none.
    const std::string& label() const { return name.empty() ? location.pointer : name; }
    bool names_parts() const { return !materials.empty() || !parts.empty(); }

    void describe(Fields& f);
};

// Visits parents before their children, in the file's order.
template <class Objects, class Visit>
void for_each_object(Objects& objects, const Visit& visit) {
    for (auto& object : objects) {
        visit(object);
        for_each_object(object.children, visit);
    }
}

}  // namespace tintype
