#pragma once

#include "render/lighting/lights.hpp"
#include "render/shadows/map_fitting.hpp"
#include "render/shadows/masks.hpp"

namespace tintype {

// The shadows of a set of lights, as shaders/shadows/visibility.glsl reads them. Maps are drawn at once and serve every
// view; masks are drawn for each view.
class LightShadows {
public:
    // Sets each light's `shadow_records`, and adds what the shaders need to `options`.
    LightShadows(RenderContext& gpu, const RenderScene& render_scene, const ShadowScope& scope,
                 std::vector<LightInstance>& lights, ShaderOptions& options);

    std::vector<ShadowMask> masks;
    UserShadowMap user_shadow_map;
};

// Throws the errors that drawing them would throw.
void check_shadows(const RenderScene& render_scene, const ShadowScope& scope, std::vector<LightInstance> lights);

}  // namespace tintype
