#pragma once

#include "scene/texture.hpp"

namespace tintype {

// What every material that lights act on has.
struct Lit {
    glm::vec3 emissive{0};
    double emissive_strength = 1;
    OptionalTexture emissive_map{};
    OptionalTexture normal_map{};
    double normal_scale = 1;

    void describe(Fields& f);
};

struct Pbr : Lit {
    static constexpr auto type_name = "pbr";
    static constexpr auto doc = "glTF's metallic-roughness material, with no energy lost at any roughness.";

    double metallic = 0;
    double roughness = 0.5;
    OptionalTexture metallic_roughness_map{};
    OptionalTexture occlusion_map{};
    double occlusion_strength = 1;

    void describe(Fields& f);
};

struct Unlit {
    static constexpr auto type_name = "unlit";
    static constexpr auto doc = "The colour as it is.";

    void describe(Fields&) {}
};

enum class Shading { pixel, vertex, flat };

struct Phong : Lit {
    static constexpr auto type_name = "phong";
    static constexpr auto doc =
        "`emissive` + `ambient`·A + Σ L·(`color`·max(N·l, 0) + `specular`·max(R·V, 0)^`shininess`)"
        ", where A sums the ambient lights. An environment adds its light to that sum.";

    std::optional<glm::vec3> ambient{};
    glm::vec3 specular{0};
    double shininess = 32;
    Shading shading = Shading::pixel;

    void describe(Fields& f);
};

enum class Interpolation { smooth, noperspective };
enum class AlphaMode { automatic, opaque, mask, blend };

struct Material {
    std::variant<Pbr, Unlit, Phong> type{};
    glm::vec3 color{1};
    OptionalTexture texture{};
    double opacity = 1;
    AlphaMode alpha_mode = AlphaMode::automatic;
    double alpha_cutoff = 0.5;
    bool double_sided = true;
    Interpolation interpolation = Interpolation::smooth;
    Place place{};

    const Lit* lit() const;  // Null when lights do not act on it.
    void describe(Fields& f);
};

Slot material_slot(std::shared_ptr<Material>& target);

}  // namespace tintype
