#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>
#include <string_view>

namespace tintype {

// The names by which C++ configures the built-in shaders. A name that is not listed here is an error: in C++ when it is
// compiled, and in GLSL when the tests run. shaders/globals.glsl lists the shaders' global variables.

struct ContractEntry {
    std::string_view name;
    std::string_view meaning;
};

// Each is a flag unless it says otherwise.
inline constexpr auto shader_macros = std::to_array<ContractEntry>({
    // The shader stage and the pass.
    {"STAGE_VERTEX", "This is the vertex stage. Every stage gets such a macro."},
    {"STAGE_GEOMETRY", "This is the geometry stage."},
    {"STAGE_FRAGMENT", "This is the fragment stage."},
    {"OUTPUT_COLOR", "The pass wants lit colour."},
    {"OUTPUT_COPY", "The pass wants each copy's index, so the vertex colour holds that."},
    {"OUTPUT_MOTION", "The pass wants motion vectors."},
    {"OUTPUT_LIGHTMAP", "The pass bakes a lightmap, so it rasterises in texture space."},
    {"OUTPUT_TRIANGLES", "The pass captures the vertices, for rays."},
    {"TRACED", "Rays bring the light that the pass leaves out, so it also writes the surface."},
    {"PLANAR_SHADOW", "The shadow pass projects onto the ground, and blends instead of dithering."},
    {"DEFERRED_KIND", "A number: the DeferredKind that the G-buffer pass writes or lights."},
    {"FRAGMENT_LIST", "Translucent fragments are appended to a list, to be sorted per pixel."},
    {"DUAL_SOURCE_BLEND", "A second output gives the coverage, which differs from alpha."},
    {"SUPERSAMPLED", "The image has more than one pass of samples."},

    // Geometry.
    {"TRIANGLES", "The primitives are triangles, so there is a face normal."},
    {"HAS_NORMALS", "The vertices have normals."},
    {"HAS_COLORS", "The vertices have colours."},
    {"INSTANCED", "The draw has a matrix and a colour for each copy."},
    {"TESSELLATED", "The program has tessellation stages."},
    {"HAS_GEOMETRY_STAGE", "The program has a geometry stage."},
    {"DISPLACED", "A height map, waves or smoothing may move the vertices."},
    {"SMOOTHED", "Phong tessellation rounds the mesh."},
    {"WAVES", "A number: how many Gerstner waves make up the water."},
    {"VERTEX_HOOK", "The user's vertex() runs in the vertex stage."},
    {"OUTLINE_HULL", "The mesh is extruded on the screen, for a toon material's outline."},
    {"WIREFRAME", "Only the pixels near the edges are kept."},
    {"ONE_SIDED", "The wireframe leaves out back faces."},
    {"ROUND_SPRITE", "A particle without a texture fades out as a disc."},
    {"OVERLAY", "It is drawn in one flat colour, whatever the material."},
    {"COLOR_OVERRIDE", "Strands have a colour of their own, in place of the material's."},
    {"NO_SURFACE_DETAIL", "The material's normal, bump and height maps do not apply."},

    // Every material.
    {"INTERPOLATION", "The qualifier of texture coordinates and colours: smooth or noperspective."},
    {"ALPHA_BLEND", "Alpha is opacity. Without it, the surface is opaque."},
    {"ALPHA_MASK", "Fragments below the alpha cutoff are discarded."},
    {"SURFACE_HOOK", "The user's surface() runs before lighting."},
    {"PROJECTION", "Texture coordinates are made from positions, in one of the next three ways."},
    {"PROJECTION_PLANAR", "Along the mesh's thinnest axis."},
    {"PROJECTION_SPHERICAL", "By longitude and latitude."},
    {"PROJECTION_TRIPLANAR", "Along all three axes, blended by the normal."},
    {"LIGHTMAPPED", "The surface has one or more lightmaps."},
    {"HAS_NORMAL_MAP", "The material has a normal map."},
    {"HAS_BUMP_MAP", "The material has a bump map."},
    {"HAS_PARALLAX_MAP", "The material has a height map for parallax occlusion mapping."},
    {"HAS_DISPLACEMENT_MAP", "The material has a height map that moves vertices."},
    {"RELIEF_SHADOWS", "The parallax relief shadows itself."},

    // The pbr material.
    {"CUSTOM_SPECULAR", "The dielectric's F0 is not the default 0.04."},
    {"GLOSSINESS_IN_SPECULAR_MAP", "That map's alpha is glossiness, as in glTF's older material."},
    {"CLEARCOAT", "KHR_materials_clearcoat."},
    {"HAS_CLEARCOAT_NORMAL_MAP", "The clear coat has a normal map."},
    {"SHEEN", "KHR_materials_sheen."},
    {"SRGB_GRADIENTS", "Vertex colours are interpolated in sRGB."},
    {"DISPERSION", "KHR_materials_dispersion."},
    {"DIFFUSE_TRANSMISSION", "KHR_materials_diffuse_transmission."},
    {"TRANSMISSION", "KHR_materials_transmission and KHR_materials_volume."},
    {"IRIDESCENCE", "KHR_materials_iridescence."},
    {"ANISOTROPY", "KHR_materials_anisotropy."},
    {"HAS_ANISOTROPY_MAP", "The anisotropy has a map."},

    // The phong material.
    {"SHADING_VERTEX", "Gouraud shading."},
    {"SHADING_FLAT", "Flat shading."},
    {"ENVIRONMENT_MAPPED", "It has classic environment mapping."},
    {"OWN_REFLECTION", "That reads an image of its own, in one of the next two ways."},
    {"HAS_REFLECTION_MAP", "An equirectangular image."},
    {"REFLECTION_CUBE", "A cube map."},

    // Lights, the environment and fog.
    {"LIGHT_COUNT", "A number: the lights in the uniform array. Without it, they are in a texture."},
    {"SHADOWED_COUNT", "A number: how many of those lights cast shadows. They come first."},
    {"LIGHT_GRID", "Lights with a range are looked up in a grid."},
    {"RANGED_SPOTS", "Some lights in that grid are spot lights."},
    {"AREA_LIGHTS", "A number: each area light is split into this many cells along each side."},
    {"ENVIRONMENT_BAKED", "The object's lightmap holds the environment's light."},
    {"ENVIRONMENT_MAP", "The environment is an image, not one colour."},
    {"ENVIRONMENT_LEVELS", "Numbers: the height of its level 0, the number of halvings, and the last level."},
    {"ENVIRONMENT_SIZE", "Numbers: the width and height of its atlas."},
    {"ENVIRONMENT_TURNS", "It may be rotated."},
    {"AMBIENT_LIGHT", "The scene has an ambient light."},
    {"SKY_IMAGE", "The background reads the environment's file at full resolution."},
    {"BRIGHT_FIELD", "The backdrop is bright and no wider than the view, so glass shows the studio at its edges."},
    {"REFLECTS_BACKGROUND", "Where a mirror reflects no object, it shows the background colour."},
    {"FOG_LINEAR", "Linear fog."},
    {"FOG_EXP", "Exponential fog."},
    {"FOG_EXP2", "Squared exponential fog."},
    {"FOG_RADIAL", "Fog goes by the distance from the eye, not by depth."},
    {"FOG_TO_BACKGROUND", "Fog has no colour, so surfaces fade into the background."},

    // Shadows.
    {"SHADOWS", "Some light casts a shadow."},
    {"SHADOW_RECORDS", "A number: the length of the one shadow's uniform array. Without it, a texture."},
    {"SHADOW_MAPS", "Some shadow uses depth maps."},
    {"SHADOW_CUBES", "Some shadow uses a cube of maps."},
    {"SHADOW_CASCADES", "Some shadow uses cascades."},
    {"SHADOW_PARABOLOIDS", "Some shadow uses two paraboloid maps."},
    {"PARABOLOID_RIM", "A number: the hemisphere's radius in such a map, in texture coordinates."},
    {"SHADOW_MASKS", "Some shadow was drawn into a screen-space mask."},

    // Full-screen shaders.
    {"ENLARGE", "gaussian.frag enlarges the image instead of blurring it."},
    {"ENCODE", "bake_texture.frag writes sRGB values."},
    {"TO_DISPLAY", "recode.frag and composite.frag convert to display values."},
    {"DEPTH_ONLY", "composite.frag copies only depth."},

    // Shaders define these themselves, for the files that they include.
    {"STAGE_SURFACE", "This is surface.frag, where the interpolated vertex is known."},
    {"SHADING_IN_VERTEX_STAGE", "This stage computes the Gouraud shading."},
    {"HAS_UV_GRADIENTS", "The surface needs the gradients of its texture coordinates."},
    {"UNLIT", "The material has no Bsdf."},
    {"METALLIC_ROUGHNESS", "The material is pbr, so the G-buffer stores metalness."},
    {"BANDS_ENVIRONMENT", "The material defines environment_gain()."},
    {"CATCHES_SHADOWS", "The material is a shadow catcher."},
    {"REFLECTS_OR_REFRACTS", "The material defines add_reflection_and_refraction()."},
    {"FOG_IN_REFLECTION", "The reflected view holds the fog, so the mirror adds none."},
});

// Shaders include these as "generated/NAME". Each is empty until some ShaderOptions add to it.
constexpr std::string_view generated_folder = "generated/";
inline constexpr auto generated_files = std::to_array<ContractEntry>({
    {"material", "Includes the material's file from shaders/materials."},
    {"output", "Includes the pass's file from shaders/outputs, which defines write_output()."},
    {"maps", "The functions that read the material's textures. See shaders/materials/maps.glsl."},
    {"patterns", "Includes the procedural textures, if a map uses one."},
    {"lightmaps", "Statements that add each lightmap's light to `baked_light`."},
    {"packed_surface", "The functions that write a surface for rays. See render/passes/packed_surface.hpp."},
    {"reshape_uniforms", "Declares the settings of the object's cull, morph and explode effects."},
    {"reshape_steps", "Statements that apply those effects to a triangle, in order."},
    {"cull_steps", "Statements that apply the cull effects to one point."},
});

constexpr bool is_listed(std::span<const ContractEntry> entries, std::string_view name) {
    return std::ranges::find(entries, name, &ContractEntry::name) != entries.end();
}

// A string literal that the compiler looks up in `Entries`.
template <const auto& Entries>
class ContractName {
public:
    consteval ContractName(const char* name) : name_(name) {
        if (!is_listed(Entries, name_)) throw std::logic_error("this name is not in shader_contract.hpp");
    }

    std::string_view name() const { return name_; }

private:
    std::string_view name_;
};

using Macro = ContractName<shader_macros>;
using GeneratedFile = ContractName<generated_files>;

}  // namespace tintype
