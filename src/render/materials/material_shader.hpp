#pragma once

#include "render/core/drawable.hpp"
#include "render/user_shaders/hooks.hpp"
#include "render/user_shaders/user_inputs.hpp"

namespace tintype {

// A built-in material as shader options, with the traits that decide which passes draw it.
struct MaterialShader {
    ShaderOptions options;
    bool translucent = false;  // Its opacity or its texture's alpha is below 1 somewhere.
    bool has_maps = false;
    bool displaced = false;
    bool tessellated = false;
    bool refracts = false;
    bool is_rough = false;
    bool is_lit = true;
    bool casts_shadows = true;
    DeferredKind deferred = DeferredKind::none;
    std::optional<CompiledHooks> hooks;
};

MaterialShader make_material_shader(const Material& material, const ShaderResources& resources,
                                    const ViewGlobals& globals);

// From the mesh's own units to metres.
double mean_scale(const MeshInstance& instance);

// The thickness of a refracting material, in the mesh's own units.
double refracting_thickness(const Material& material, const Mesh& mesh);

}  // namespace tintype
