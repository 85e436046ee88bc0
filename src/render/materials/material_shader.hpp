#pragma once

#include "render/core/drawable.hpp"
#include "render/pipeline/user_inputs.hpp"

namespace tintype {

// A built-in material as its share of a program.
struct MaterialShader {
    ShaderOptions options;
    ShaderOptions only_color;  // As if unlit, which makes fewer and smaller programs.
    bool translucent = false;  // Its opacity or its texture is somewhere below 1.
    bool has_maps = false;
    bool displaced = false;
    bool tessellated = false;
    bool refracts = false;
    bool is_rough = false;
    bool is_lit = true;
    bool casts_shadows = true;
    DeferredKind deferred = DeferredKind::none;
    std::unique_ptr<UserInputs> hook_inputs;
};

MaterialShader make_material_shader(const Material& material, const ShaderResources& resources,
                                    const ViewGlobals& globals);

// How thick a material that refracts is, in the mesh's own units.
double refracting_thickness(const Material& material, const Mesh& mesh);

}  // namespace tintype
