#pragma once

#include "render/shadows/light_shadows.hpp"
#include "render/shadows/sky_shadows.hpp"

namespace tintype {

struct LightingResources {
    RenderContext& gpu;
    MeshCache& meshes;  // Shadows derive meshes of their own, such as adjacency for shadow volumes.
    EnvironmentLoader& environments;
};

struct LightingSettings {
    std::vector<Light> lights{};
    std::optional<Environment> environment{};
    std::optional<Fog> fog{};
    ShadowScope scope{};
    int samples = 1;    // How many samples will be drawn with this lighting.
    int variation = 0;  // With motion blur, each sample has its own lighting. This then numbers them from 1.
};

// A scene's lights, environment and fog, with their shadow maps, as shader options for the lit passes.
class SceneLighting {
public:
    SceneLighting(const LightingResources& resources, const RenderScene& render_scene, LightingSettings settings);

    // Call it before each sample. It draws the shadow maps again only if a light has a size, and so moves.
    void prepare(const Sample& sample);

    // All that a lit pass needs, except the shadow masks.
    ShaderOptionList shader_options() const { return {&indirect_, &direct_, &sky_sample_}; }
    const ShaderOptions& indirect_options() const { return indirect_; }
    const UserShadowMap& user_shadow_map() const { return shadows_->user_shadow_map; }

    // Draws the shadows that depend on the view: volumes, planar shadows and blobs. Empty if there are none.
    gl::Texture draw_shadow_masks(const View& view, const Drawables& opaque) const;

    std::size_t unranged_light_count() const;

    // Whether the lighting differs from sample to sample.
    bool varies() const { return has_soft_shadows_ || sky_shadows_; }
    bool varies_only_in_the_sky() const { return sky_shadows_ && !has_soft_shadows_; }

private:
    LightingResources resources_;
    const RenderScene& render_scene_;
    LightingSettings settings_;
    std::vector<LightInstance> lights_;
    bool has_soft_shadows_ = false;
    ShaderOptions indirect_;  // The environment, ambient light and fog.
    ShaderOptions direct_;    // The lights and their shadows.
    ShaderOptions sky_sample_;
    std::optional<LightShadows> shadows_;
    std::optional<SkyShadows> sky_shadows_;
};

}  // namespace tintype
