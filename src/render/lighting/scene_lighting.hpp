#pragma once

#include "render/shadows/light_shadows.hpp"
#include "render/shadows/sky_shadows.hpp"

namespace tintype {

struct LightingSettings {
    std::vector<Light> lights{};
    std::optional<Environment> environment{};
    std::optional<Fog> fog{};
    ShadowScope scope{};
    int samples = 1;    // That will be drawn with this rig,
    int variation = 0;  // and if that is one of many, which.
};

// A stage's lights, environment and fog, with their shadows. Only what changes from sample to sample is made again.
class SceneLighting {
public:
    SceneLighting(Workshop& workshop, const RenderScene& render_scene, LightingSettings settings);

    void prepare(const Sample& sample);

    // All that lit passes need, but for the masks of a view.
    ShaderOptionList shader_options() const { return {&indirect_, &direct_, &sky_sample_}; }
    const ShaderOptions& indirect_options() const { return indirect_; }
    const LightShadows& shadows() const { return *shadows_; }
    std::size_t unranged_light_count() const;

    // Whether further samples would light anything differently.
    bool varies() const { return has_soft_shadows_ || sky_shadows_; }
    bool varies_only_in_the_sky() const { return sky_shadows_ && !has_soft_shadows_; }

private:
    Workshop& workshop_;
    const RenderScene& render_scene_;
    LightingSettings settings_;
    std::vector<LightInstance> lights_;
    bool has_soft_shadows_ = false;
    ShaderOptions indirect_;
    ShaderOptions direct_;
    ShaderOptions sky_sample_;
    std::optional<LightShadows> shadows_;
    std::optional<SkyShadows> sky_shadows_;
};

}  // namespace tintype
