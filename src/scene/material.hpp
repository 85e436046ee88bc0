#pragma once

#include "scene/user_shader.hpp"

namespace tintype {

struct Parallax {
    OptionalTexture height{};
    double depth = 0.05;
    bool self_shadows = true;

    void describe(Fields& f);
};

struct Displacement {
    OptionalTexture height{};
    double scale = 0.1;
    bool tessellation = true;

    void describe(Fields& f);
};

// The fields that all lit materials share.
struct Lit {
    glm::vec3 emissive{0};
    double emissive_strength = 1;
    OptionalTexture emissive_map{};
    OptionalTexture normal_map{};
    double normal_scale = 1;
    OptionalTexture bump_map{};
    double bump_height = 0.02;
    OptionalTexture lightmap{};
    std::optional<Parallax> parallax{};
    std::optional<Displacement> displacement{};
    double smoothing = 0;
    std::optional<Hooks> hooks{};

    void describe(Fields& f);
};

// A number that a texture may multiply.
struct TexturedScalar {
    double value = 0;
    OptionalTexture map{};
};

struct Pbr : Lit {
    static constexpr auto type_name = "pbr";
    static constexpr auto doc =
        "glTF's metallic-roughness material and its extensions. It conserves energy at every roughness.";

    double metallic = 0;
    double roughness = 0.5;
    OptionalTexture metallic_roughness_map{};
    OptionalTexture occlusion_map{};
    double occlusion_strength = 1;

    double ior = 1.5;
    TexturedScalar specular{1};
    glm::vec3 specular_color{1};
    OptionalTexture specular_color_map{};
    // For glTF's specular-glossiness material: the alpha of that map multiplies 1 - roughness.
    bool glossiness_in_specular_map = false;
    TexturedScalar clearcoat{};
    TexturedScalar clearcoat_roughness{};
    OptionalTexture clearcoat_normal_map{};
    double clearcoat_normal_scale = 1;
    glm::vec3 sheen_color{0};
    OptionalTexture sheen_color_map{};
    TexturedScalar sheen_roughness{};
    TexturedScalar transmission{};
    TexturedScalar thickness{};
    glm::vec3 attenuation_color{1};
    std::optional<double> attenuation_distance{};
    double dispersion = 0;
    TexturedScalar diffuse_transmission{};
    glm::vec3 diffuse_transmission_color{1};
    OptionalTexture diffuse_transmission_color_map{};
    TexturedScalar iridescence{};
    double iridescence_ior = 1.3;
    glm::dvec2 iridescence_thickness{100, 400};
    OptionalTexture iridescence_thickness_map{};
    TexturedScalar anisotropy{};
    double anisotropy_rotation = 0;  // Degrees.

    glm::dvec3 iors() const;  // For red, green and blue.
    glm::dvec3 dielectric_f0() const;
    glm::dvec3 absorption() const;  // Per metre.
    void describe(Fields& f);
};

struct Unlit {
    static constexpr auto type_name = "unlit";
    static constexpr auto doc = "Shows its colour unchanged, with no lighting.";

    void describe(Fields&) {}
};

enum class Shading { pixel, vertex, flat };

struct Phong : Lit {
    static constexpr auto type_name = "phong";
    static constexpr auto doc = "Classic Phong shading: `emissive` + `ambient`·A + Σ L·(`color`·max(N·l, 0) + "
                                "`specular`·max(R·V, 0)^`shininess`). A is the sum of the ambient lights, and Σ runs "
                                "over the other lights L. An environment adds its light to the result.";

    std::optional<glm::vec3> ambient{};
    glm::vec3 specular{0};
    double shininess = 32;
    Shading shading = Shading::pixel;
    double reflectivity = 0;
    double refractivity = 0;
    double ior = 1.5;
    bool metal = false;
    OptionalTexture reflection_map{};

    void describe(Fields& f);
};

struct Toon : Lit {
    static constexpr auto type_name = "toon";
    static constexpr auto doc = "Cel shading: the light falls in flat bands, as in a cartoon.";

    int bands = 3;
    glm::vec3 specular{0.6F};
    double shininess = 48;
    double rim = 0.2;
    double outline_width = 2;
    glm::vec3 outline_color{0};

    void describe(Fields& f);
};

struct Glass : Lit {
    static constexpr auto type_name = "glass";
    static constexpr auto doc =
        "Reflects by the Fresnel equations, and refracts the scene behind it. `color` tints the transmitted light.";

    double ior = 1.5;
    double roughness = 0;
    std::optional<double> thickness{};

    Pbr as_pbr() const;
    void describe(Fields& f);
};

struct Mirror {
    static constexpr auto type_name = "mirror";
    static constexpr auto doc = "A planar mirror, which needs a flat mesh. `color` tints the reflection.";

    void describe(Fields&) {}
};

struct Water {
    static constexpr auto type_name = "water";
    static constexpr auto doc = "Ocean waves on a horizontal mesh. They reflect and refract the scene.";

    double wave_height = 0.1;
    double wavelength = 2;
    double direction = 30;
    double speed = 1;
    glm::vec3 deep_color{0.01F, 0.09F, 0.13F};
    double clarity = 2;

    glm::dvec3 absorption() const { return glm::dvec3(2.5, 1, 0.85) / clarity; }  // Per metre.
    void describe(Fields& f);
};

struct ShadowCatcher {
    static constexpr auto type_name = "shadow_catcher";
    static constexpr auto doc =
        "Invisible except for the shadows that fall on it, which darken the background or become alpha.";

    void describe(Fields&) {}
};

enum class Interpolation { smooth, noperspective };
enum class AlphaMode { automatic, opaque, mask, blend };
enum class Projection { automatic, planar, spherical, triplanar };

// Properties of a material type, so that other code need not test for the type itself.
struct MaterialTraits {
    bool is_shadow_only = false;       // Only the shadows that fall on it are visible.
    bool is_planar_reflector = false;  // It shows the scene mirrored in the plane of its mesh.
    bool must_be_horizontal = false;
    bool needs_dynamic_lights = false;  // It is lit, but cannot use a lightmap.
    bool may_read_time = false;         // Its shaders may change with the time.
    bool runs_user_code = false;
};

struct Material {
    std::variant<Pbr, Unlit, Phong, Toon, Glass, Mirror, Water, ShadowCatcher, GlslMaterial> type{};
    glm::vec3 color{1};
    glm::vec3 written_color{1};  // See WrittenColor.
    OptionalTexture texture{};
    double opacity = 1;
    AlphaMode alpha_mode = AlphaMode::automatic;
    double alpha_cutoff = 0.5;
    bool double_sided = true;
    Interpolation interpolation = Interpolation::smooth;
    Projection projection = Projection::automatic;
    bool blends_vertex_colors_in_srgb = false;  // Across a triangle, as 3MF asks.
    std::string name{};                         // In the model's file, or in the scene's `materials`.
    SourceLocation location{};

    template <class Type>
    const Type* as() const {
        return std::get_if<Type>(&type);
    }

    MaterialTraits traits() const;
    const Lit* lit() const;  // Null unless the type derives from Lit.
    Lit* lit();
    double bounds_padding() const;  // The largest vertex displacement, in metres.
    void describe(Fields& f);
};

Slot material_slot(std::shared_ptr<Material>& target);

}  // namespace tintype
