#pragma once

#include "world/import/3mf/layers.hpp"
#include "world/import/3mf/package.hpp"

namespace tintype::three_mf {

// How one triangle looks.
struct Appearance {
    enum class Kind { plain, colored, textured, to_bake };

    Kind kind = Kind::plain;
    std::array<glm::vec4, 3> corners{};  // Linear colours, or texture coordinates.
    MaterialPtr textured{};
    LayerStack to_bake{};
    std::string name{};  // Of its base material or filament, if it has one.
};

// The property groups of a package: base materials, colours, textures, composites and layers of those.
class Properties {
public:
    explicit Properties(Package& package) : package_(package) {}

    Appearance of_triangle(const Part& part, Xml object, Xml triangle);

private:
    struct Group {
        std::vector<glm::vec4> values{};   // sRGB colours, or with an image texture coordinates.
        std::vector<std::string> names{};  // Of base materials.
        const LayerImage* image = nullptr;
        MaterialPtr textured{};
        bool is_material = false;

        // For a multi-property group: each layer's group and whether it multiplies, and each entry's indices into them.
        std::vector<std::pair<const Group*, bool>> layers{};
        std::vector<std::vector<double>> entries{};
    };

    const Group& group(const Part& part, std::string_view id, bool is_layer);
    void read_layers(const Part& part, Xml element, Group& result);
    void read_composites(const Part& part, Xml element, Group& result);
    const LayerImage& image(Xml element);
    Layer layer(const Group& group, glm::dvec3 indices) const;
    Appearance layered(const Group& group, glm::dvec3 indices);

    Package& package_;
    std::map<Xml, Group> groups_;
    std::map<Xml, LayerImage> images_;
    std::map<std::pair<const Group*, std::vector<float>>, MaterialPtr> flattened_;
};

}  // namespace tintype::three_mf
