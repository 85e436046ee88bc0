#pragma once

#include "render/lighting/environment.hpp"
#include "render/shadows/light_shadows.hpp"
#include "render/user_shaders/shader_resources.hpp"

namespace tintype {

struct RayCache;

struct LightingResources : ShaderResources {
    EnvironmentLoader& environments;
    RayCache& rays;
};

// The light that rays bring, and that OpenGL therefore leaves out.
enum class Traced { nothing, environment, everything };

Traced traced_light(const RenderScene& render_scene);

struct LightingSettings {
    std::vector<Light> lights{};
    std::optional<Environment> environment{};
    std::optional<Fog> fog{};
    ShadowScope scope{};
    Traced traced = Traced::nothing;
};

// A scene's lights, environment and fog, with their shadow maps, as shader options for the lit passes.
class SceneLighting {
public:
    SceneLighting(const LightingResources& resources, const RenderScene& render_scene, LightingSettings settings);

    // Call it before each sample. It draws the shadow maps again only if a light has a size, and so moves.
    void prepare(const Sample& sample);
    // In place of that, to compile with its options and draw nothing. Throws if the shadows are past their limits.
    void prepare_without_shadows();
    bool can_draw_user_shadow_map() const;

    // All that a lit pass needs, except the shadow masks.
    ShaderOptionList shader_options() const { return {&indirect_, &direct_}; }
    const UserShadowMap& user_shadow_map() const { return shadows_->user_shadow_map; }

    // Draws the shadows that depend on the view: volumes, planar shadows and blobs. Empty if there are none.
    gl::Texture draw_shadow_masks(const View& view, const Drawables& opaque) const;

    // Blends the environment under what the texture holds, if it is the background.
    void draw_sky(const View& view, const gl::Texture& color) const;

    std::size_t unranged_light_count() const;

    // The traced lights that a parallax map shadows itself from, as homogeneous positions in render space.
    void set_relief_lights(const std::array<glm::vec4, 4>& positions) {
        indirect_.set("u_relief_lights", std::vector(positions.begin(), positions.end()));
    }

    const LightingSettings& settings() const { return settings_; }
    glm::vec3 backdrop() const;  // An estimate of the background's colour, for tinting it.

private:
    LightingResources resources_;
    const RenderScene& render_scene_;
    LightingSettings settings_;
    std::vector<LightInstance> lights_;
    bool has_soft_shadows_ = false;
    ShaderOptions indirect_;  // The environment, ambient light and fog.
    ShaderOptions direct_;    // The lights and their shadows.
    std::optional<LightShadows> shadows_;
};

}  // namespace tintype
